import { ConfigError, type ToolError } from "../errors.ts";
import { publicToken } from "../mapbox/public_token.ts";
import { HOW_TO_GET_A_TOKEN, maskToken, tokenClaims } from "../token.ts";
import { checkToken } from "../mapbox/token_check.ts";
import { Toolbox } from "../tools/toolbox.ts";
import type { Config } from "./config.ts";
import { needsOf } from "./needs.ts";
import { print } from "./output.ts";
import { confine } from "./permissions.ts";

interface Finding {
  level: "ok" | "note" | "FAIL";
  subject: string;
  text: string;
}

/** Checks the permissions, the endpoint and the token, and returns the exit code. */
export async function doctor(config: Config): Promise<number> {
  let code = 0;
  for await (const { level, subject, text } of examine(config)) {
    print(`${level.padEnd(6)}${subject.padEnd(13)}${text}`);
    if (level === "FAIL") code = 1;
  }
  return code;
}

/** Each check needs the one before it, so the first failure ends them. */
async function* examine(config: Config): AsyncGenerator<Finding> {
  const permissions = checkPermissions(config);
  yield permissions;
  if (permissions.level === "FAIL") return;

  const { token } = config.toolbox;
  const badToken = (fault: string): Finding => (
    { level: "FAIL", subject: "Token", text: `MAPBOX_ACCESS_TOKEN ${fault}. ${HOW_TO_GET_A_TOKEN}` }
  );
  if (!token) return yield badToken("is not set");
  if (!tokenClaims(token)) return yield badToken("is not a whole pk., sk. or tk. token");

  const toolbox = new Toolbox(config.toolbox);
  const { settings } = toolbox;
  const verdict = await checkToken(token, settings).catch((error: ToolError) => error);
  if (verdict instanceof Error) {
    const text = `${verdict.message} Check MAPBOX_API_ENDPOINT. Behind a proxy, set HTTPS_PROXY, ` +
      "and DENO_TLS_CA_STORE=system if it has its own certificate.";
    return yield { level: "FAIL", subject: "Endpoint", text };
  }
  yield { level: "ok", subject: "Endpoint", text: `${new URL(settings.endpoint).host} answers.` };
  if (!verdict.valid) return yield badToken(verdict.reason);
  const until = verdict.expiresAt ? ` until ${new Date(verdict.expiresAt).toISOString()}` : "";
  yield { level: "ok", subject: "Token", text: `${maskToken(token)} is valid${until}.` };

  if (!settings.ui) return;
  yield await publicToken((await toolbox.context()).mapbox, settings.publicToken)
    ? { level: "ok", subject: "Live maps", text: "There is a public token for the map page." }
    : {
      level: "note",
      subject: "Live maps",
      text: "Maps will be static images. Set MAPBOX_PUBLIC_TOKEN to a pk. token, or give your " +
        "token the tokens:read scope.",
    };
}

function checkPermissions(config: Config): Finding {
  const subject = "Permissions";
  try {
    const needs = needsOf(config, undefined);
    const text = `The server is confined to ${needs.hosts.join(", ") || "no network"}.`;
    let finding: Finding = { level: "ok", subject, text };
    confine(needs, (text) => finding = { level: "note", subject, text });
    return finding;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return { level: "FAIL", subject, text: error.message };
  }
}
