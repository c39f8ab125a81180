import { Blocked, type Guardrail } from "./guardrail.ts";

/** A letter or digit of a script that puts spaces between its words. */
const WORD = String.raw`[[\p{L}\p{N}]--[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Thai}]]`;
const EDGE = `(?:(?<!${WORD})|(?!${WORD}))`;

/** Without case, accents, invisible characters or odd spacing. */
function plain(text: string): string {
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\p{DI}]/gu, "").normalize()
    .replace(/\s+/g, " ").trim();
}

function stringsIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [String(value)];
  return Object.values(value).flatMap(stringsIn);
}

/** Refuses messages, replies and tool arguments that hold any of these whole words or phrases. */
export function blockKeywords(
  keywords: string[],
  refusal = "Sorry, I can't help with that.",
): Guardrail {
  const phrases = keywords.map(plain).filter(Boolean).map(RegExp.escape);
  if (phrases.length === 0) return {};
  const pattern = new RegExp(`${EDGE}(?:${phrases.join("|")})${EDGE}`, "v");
  const check = (text: string): string => {
    if (pattern.test(plain(text))) throw new Blocked(refusal);
    return text;
  };
  return { input: check, output: check, toolCall: ({ args }) => stringsIn(args).forEach(check) };
}
