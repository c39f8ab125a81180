import { sum } from "../../format.ts";
import { redact } from "../../token.ts";
import { matches } from "../tools/tool.ts";
import type { Guardrail } from "./guardrail.ts";

/** The kinds of personal data that {@link scrubPii} finds. */
export type PiiKind = "email" | "iban" | "card" | "ssn" | "phone";

/** What {@link scrubPii} leaves alone. */
export interface PiiOptions {
  /** Kinds that the job needs. */
  keep?: PiiKind[];
  /** Names or tags of tools whose results are public, such as `search` for shops' phone numbers. */
  exceptTools?: string[];
}

/** Matches only where the digits are no part of a longer number, word or coordinate. */
function alone(...forms: RegExp[]): RegExp {
  const any = forms.map(({ source }) => source).join("|");
  return new RegExp(String.raw`(?:(?<=\\[nrt])|(?<!\w|\d[.-]))(?:${any})(?!\w|[.-]\d)`, "g");
}

const digitsOf = (text: string): number[] => Array.from(text.replace(/\D/g, ""), Number);

function passesLuhn(text: string): boolean {
  const weighted = digitsOf(text).reverse().map((digit, index) => index % 2 ? digit * 2 : digit);
  return sum(weighted, (value) => value > 9 ? value - 9 : value) % 10 === 0;
}

function passesMod97(text: string): boolean {
  const code = text.replaceAll(" ", "");
  const digits = (code.slice(4) + code.slice(0, 4)).replace(/\D/g, (c) => `${parseInt(c, 36)}`);
  return BigInt(digits) % 97n === 1n;
}

/** The pattern takes in a capitalised word after an IBAN, so shorter lengths are tried too. */
function withoutIban(match: string): string {
  for (let end = match.length; end >= 15; end = match.lastIndexOf(" ", end - 1)) {
    if (passesMod97(match.slice(0, end))) return `[iban]${match.slice(end)}`;
  }
  return match;
}

/** Word processors put spaces and hyphens that do not break between the digits of a number. */
function withPlainSeparators(text: string): string {
  return text.replace(/(?<=[\d)])[\u00a0\u2009\u202f](?=[\d(])/g, " ")
    .replace(/(?<=\d)[\u2010-\u2012](?=\d)/g, "-");
}

// Every repetition is bounded, so the time taken grows only with the text.
const DETECTORS: [kind: PiiKind, pattern: RegExp, replace?: (match: string) => string][] = [
  // "@2x" is the scale in a static map's address.
  ["email", /[\p{L}\d][\p{L}\d._%+'-]{0,63}@(?!2x\b)(?:[\p{L}\d-]{1,63}\.){1,8}\p{L}{2,24}/gu],
  ["iban", alone(/[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?/), withoutIban],
  [
    "card",
    alone(/[2-6]\d{12,18}/, /[2-6]\d{3}(?:[ -]\d{4}){3}/, /3\d{3}[ -]\d{6}[ -]\d{4,5}/),
    (match) => passesLuhn(match) ? "[card]" : match,
  ],
  ["ssn", alone(/\d{3}-\d\d-\d{4}/)],
  [
    "phone",
    alone(
      /(?:\+?1[ .-]?)?(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])\d{3}[ .-]\d{4}/,
      /(?:\+?1 )?[2-9]\d\d \d{3}[ -]\d{4}/,
      /\+[1-9](?:[ -]?\(\d{1,4}\))?(?:[ -]?\(?\d\)?){7,13}/,
      /(?!\d\d-\d\d-\d{4})\(?0[1-9]\)?(?:[ -]?\d\)?){8,9}/,
      /0[1-9]\d{1,3}[ -]\d{7,9}/,
      /(?:0|\+[1-9]\d{0,2}\.)[1-9]\d?(?:\.\d\d){4}/,
      /(?:0|\+[1-9]\d{0,2} ?)[1-9]\d{1,4} ?\/ ?\d(?:[ -]?\d){5,8}/,
    ),
  ],
];

/**
 * Replaces personal data in users' messages and tools' results with labels such as `[email]`,
 * before the model or the store sees it. Addresses and coordinates stay, since the job needs them.
 *
 * It matches patterns, so it misses names, birth dates, passport and licence numbers, national ids
 * other than US ones, phone numbers with no `+`, leading 0 or separators, and anything spelt out.
 *
 * @example What goes and what stays
 * ```ts
 * import { scrubPii } from "@waypost/mapbox-mcp/agents";
 * import assert from "node:assert/strict";
 *
 * const who = { tenant: "default", conversationId: "chat" };
 * const text = await scrubPii().input?.("Call 415-555-0132 at 12 Oak Street", who);
 * assert.equal(text, "Call [phone] at 12 Oak Street");
 * ```
 */
export function scrubPii({ keep = [], exceptTools = [] }: PiiOptions = {}): Guardrail {
  const scrub = (text: string): string =>
    DETECTORS.filter(([kind]) => !keep.includes(kind)).reduce(
      (rest, [kind, pattern, replace = () => `[${kind}]`]) => rest.replace(pattern, replace),
      withPlainSeparators(redact(text)),
    );
  return {
    input: scrub,
    toolResult: (text, { call: { tool: name, tags } }) =>
      exceptTools.some((label) => matches({ name, tags }, label)) ? text : scrub(text),
  };
}
