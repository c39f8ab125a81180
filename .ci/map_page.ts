/** Bundles the map page into one HTML document. */

import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";

const MAP = new URL("../src/map/", import.meta.url);

/** The modules outside the page's folder that end up in its script. */
const SHARED = ["handoff.ts", "scene.ts", "../format.ts"];

const read = (path: string): string => Deno.readTextFileSync(new URL(path, MAP));

/**
 * The bundler's output varies with Deno's version. So the asset carries a digest of itself and its
 * sources, and is made again only when that no longer matches.
 */
export async function mapPage(): Promise<{ digest: string; html: string }> {
  const own = Array.from(Deno.readDirSync(new URL("page/", MAP)), ({ name }) => `page/${name}`);
  const sources = [...own.filter((path) => /\.(ts|css|html)$/.test(path)).sort(), ...SHARED].map(
    read,
  );
  const digestOf = (html: string): string =>
    createHash("sha256").update(JSON.stringify([sources, html])).digest("hex");

  const committed = JSON.parse(read("page.generated.json"));
  if (committed.digest === digestOf(committed.html)) return committed;
  const script = (await bundle(new URL("page/main.ts", MAP))).replaceAll("</script", "<\\/script");
  const html = read("page/index.html")
    .replace("</head>", () => `<style>${read("page/style.css")}</style></head>`)
    .replace("</body>", () => `<script type="module">${script}</script></body>`);
  return { digest: digestOf(html), html };
}

export async function bundle(entry: URL): Promise<string> {
  const args = [
    "bundle",
    "--quiet",
    "--platform=browser",
    "--minify",
    fileURLToPath(entry),
  ];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" })
    .output();
  if (!success) throw new Error(`Could not bundle ${entry}`);
  return new TextDecoder().decode(stdout);
}
