import { NAME, VERSION } from "../version.ts";
import { type Flag, FLAGS, type Variable, VARIABLES } from "./options.ts";

export const COMMANDS: [usage: string, help: string][] = [
  ["", "Serve MCP on stdin and stdout"],
  ["tools [TOOL]", "List the enabled tools, or show one's arguments"],
  ["call TOOL [JSON]", "Run one tool. JSON may be - for stdin"],
  ["config CLIENT", "Print the configuration for an MCP client, with any options given"],
  ["doctor", "Check the permissions, the endpoint and the token"],
];

function flagUsage([name, { short, value }]: [string, Flag]): string {
  return `${short ? `-${short}, ` : ""}--${name}${value ? ` ${value}` : ""}`;
}

export function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

function variables(inDotenv: boolean): string {
  const chosen = Object.entries<Variable>(VARIABLES).filter(([, { dotenv }]) =>
    !!dotenv === inDotenv
  );
  return columns(chosen.map(([name, { help }]) => [name, help]));
}

export function help(): string {
  return `${NAME} ${VERSION}: Mapbox search and routing, offline geometry and maps for AI agents

Usage
${columns(COMMANDS.map(([usage, help]) => [`${NAME} ${usage}`, help]))}

Options
${columns(Object.entries(FLAGS).map((flag) => [flagUsage(flag), flag[1].help]))}

Environment, or a .env file in the working folder
${variables(true)}

Environment only
${variables(false)}

Examples
  ${NAME} call distance_tool '{"from": [2.35, 48.86], "to": [13.4, 52.52]}'
  ${NAME} call directions_tool '{"coordinates": ["Lyon", "Turin"]}' --json
  ${NAME} config claude-desktop --data-dir ~/maps
  ${NAME} --toolsets search,routing --max-requests 20
  ${NAME} --http --port 8080`;
}
