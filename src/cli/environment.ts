import { parseEnv } from "node:util";
import { type Variable, VARIABLES } from "./options.ts";
import { isGranted, requireEnvironment } from "./permissions.ts";

export type Environment = Partial<Record<keyof typeof VARIABLES, string>>;

/** The real environment, with a .env file filling in only what that leaves unset. */
export async function readEnvironment(warn: (message: string) => void): Promise<Environment> {
  requireEnvironment();
  const mayRead = isGranted({ name: "read", path: ".env" });
  if (!mayRead) warn("Did not look for a .env file: that needs --allow-read=.env.");
  const file = mayRead ? await readDotenv() : {};
  const environment: Record<string, string | undefined> = {};
  for (const [name, { dotenv }] of Object.entries<Variable>(VARIABLES)) {
    environment[name] = Deno.env.get(name)?.trim() || (dotenv && file[name]?.trim()) || undefined;
    if (!dotenv && file[name] && !environment[name]) {
      warn(`Ignored ${name} in .env: only the real environment may set it.`);
    }
  }
  return environment;
}

async function readDotenv(): Promise<Record<string, string | undefined>> {
  const bytes = await Deno.readFile(".env").catch(() => undefined);
  if (!bytes) return {};
  // Unlike TextDecoder, FileReader follows the byte order marks that Windows editors write.
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsText(new Blob([bytes]));
  });
  return parseEnv(String(reader.result));
}
