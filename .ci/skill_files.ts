import { readdirSync, readFileSync } from "node:fs";

const SKILLS = new URL("../skills/", import.meta.url);

/** The text of every file under skills/, by its path from there. */
export function skillFiles(): Record<string, string> {
  const paths = readdirSync(SKILLS, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".md"))
    .map((path) => path.replaceAll("\\", "/"))
    .sort();
  return Object.fromEntries(
    paths.map((path) => [path, readFileSync(new URL(path, SKILLS), "utf8")]),
  );
}
