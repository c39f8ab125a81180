import { ConfigError } from "../errors.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { print, warn } from "./output.ts";

/** Runs one tool from a shell, and returns the exit code. */
export async function call(toolbox: Toolbox, words: string[], asJson: boolean): Promise<number> {
  const [name, source = "{}", ...extra] = words;
  if (!name || extra.length > 0) {
    throw new ConfigError(`Usage: call TOOL '{"argument": "value"}', with the JSON in quotes.`);
  }
  const text = source === "-" ? await new Response(Deno.stdin.readable).text() : source;
  const result = await toolbox.call(name, parseJson(text));
  if (result.isError) {
    warn(result.content[0].text);
    return 1;
  }
  print(asJson ? JSON.stringify(result.structuredContent ?? result) : result.content[0].text);
  return 0;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new ConfigError(`The arguments are not valid JSON: ${(error as Error).message}`);
  }
}
