/** As much of JSR as `deno publish` and `deno run jsr:` use, on loopback. */

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { execFileSync } from "node:child_process";
import manifest from "../../deno.json" with { type: "json" };

const { name, version, exports } = manifest;

/** What is published lands in `folder`. */
export function startRegistry(folder: string) {
  const files = () =>
    readdirSync(folder, { recursive: true }).filter((path) =>
      statSync(`${folder}/${path}`).isFile()
    );
  const describe = (path) => {
    const bytes = readFileSync(`${folder}/${path}`);
    const checksum = `sha256-${createHash("sha256").update(bytes).digest("hex")}`;
    return [`/${path}`, { size: bytes.length, checksum }];
  };

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    if (request.method === "POST") {
      execFileSync("tar", ["-xz", "-C", folder], { input: await request.bytes() });
      return Response.json({ id: "upload", status: "success", error: null });
    }
    if (/^\/api\/scopes\/[^/]+\/packages\/[^/]+$/.test(pathname)) return Response.json({});
    if (pathname === `/${name}/meta.json`) return Response.json({ versions: { [version]: {} } });
    if (pathname === `/${name}/${version}_meta.json`) {
      return Response.json({ exports, manifest: Object.fromEntries(files().map(describe)) });
    }
    const path = pathname.replace(`/${name}/${version}/`, "");
    if (!files().includes(path)) return Response.json({ code: "notFound" }, { status: 404 });
    const type = path.endsWith(".json") ? "application/json" : "text/typescript";
    return new Response(readFileSync(`${folder}/${path}`), { headers: { "content-type": type } });
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}/`,
    files,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
