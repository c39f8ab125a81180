/**
 * A chat client in Chromium. The map page runs in a sandboxed frame under the content security
 * policy that it declares, with the real GL JS from npm. No request leaves the browser.
 */

import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { existsSync } from "node:fs";
// Has Deno download the package whose files are served below.
import "mapbox-gl/package.json" with { type: "json" };
import { chromium } from "playwright-core";
import { bundle } from "../../.ci/map_page.ts";
import { GL_JS } from "../../src/map/handoff.ts";
import { baseMap } from "./base_map.ts";

const CHAT = "https://chat.test/";
const SANDBOX = "https://sandbox.test/";

const CHAT_HTML = `<!DOCTYPE html><body style="margin: 0">
  <iframe sandbox="allow-scripts" style="display: block; width: 100%; border: 0"></iframe>`;

/** Lets a test reach the map that the page made. */
const KEEP_MAP = `;mapboxgl.Map = class extends mapboxgl.Map {
  constructor(options) { super(options); window.glMap = this; }
};`;

const glFile = (extension: string) =>
  Deno.readTextFileSync(new URL(import.meta.resolve(`mapbox-gl/dist/mapbox-gl.${extension}`)));

export interface HostOptions {
  /** What the page is given of the result. No host here offers `resources/read`. */
  keeps?: "_meta" | "structuredContent" | "content";
  blocks?: "webgl" | "workers";
  allowsWasm?: boolean;
  theme?: "light" | "dark";
  width?: number;
  /** The status with which Mapbox refuses the style. */
  styleStatus?: number;
  /** The result of an earlier call, in a conversation that is now reopened. */
  result?: object;
}

/** The policy that the MCP Apps specification has a host build. */
function policy({ connectDomains, resourceDomains, workerDomains }, options: HostOptions) {
  const resources = resourceDomains.join(" ");
  return [
    "default-src 'none'",
    `script-src 'unsafe-inline' ${resources} ${options.allowsWasm ? "'wasm-unsafe-eval'" : ""}`,
    `style-src 'unsafe-inline' ${resources}`,
    `img-src data: ${resources}`,
    `connect-src ${connectDomains.join(" ")}`,
    ...options.blocks === "workers" ? [] : [`worker-src ${workerDomains.join(" ")}`],
  ].join("; ");
}

export async function startHost(scale = 1) {
  const executablePath = Deno.env.get("PATH")!.split(delimiter)
    .flatMap((folder) =>
      ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name))
    )
    .find(existsSync);
  assert.ok(executablePath, "These tests need chromium on the PATH.");
  const [browser, script] = await Promise.all([
    chromium.launch({
      executablePath,
      args: [
        "--enable-unsafe-swiftshader",
        `--force-device-scale-factor=${scale}`,
        "--host-resolver-rules=MAP * ~NOTFOUND",
      ],
    }),
    bundle(new URL("host_page.ts", import.meta.url)),
  ]);
  return {
    /** Calls a tool as the model would, and shows the page that the tool names. */
    show: (mcp, tool: string, args: object, options: HostOptions = {}) =>
      show({ browser, script, scale }, mcp, tool, args, options),
    close: () => browser.close(),
  };
}

async function show({ browser, script, scale }, mcp, tool: string, args, options: HostOptions) {
  const { keeps = "_meta", theme = "light", width = 900 } = options;
  const whole = options.result ?? await mcp.client.callTool({ name: tool, arguments: args });
  const { content, isError, structuredContent } = whole;
  const result =
    { _meta: whole, structuredContent: { content, isError, structuredContent } }[keeps] ??
      { content, isError };
  const uri = mcp.tools.find(({ name }) => name === tool)._meta.ui.resourceUri;
  const [resource] = (await mcp.client.readResource({ uri })).contents;

  const context = await browser.newContext({
    viewport: { width, height: 700 },
    deviceScaleFactor: scale,
    reducedMotion: "reduce",
  });
  context.setDefaultTimeout(60_000);
  const requests: URL[] = [];
  const calls: { name: string; arguments: object }[] = [];
  const errors: string[] = [];
  await context.route("**/*", (route) => {
    const url = new URL(route.request().url());
    const reply = (contentType, body, headers = {}, status = 200) =>
      route.fulfill({
        status,
        contentType,
        body,
        headers: { "access-control-allow-origin": "*", ...headers },
      });
    if (url.href === CHAT) return reply("text/html", CHAT_HTML);
    if (url.href === SANDBOX) {
      const csp = policy(resource._meta.ui.csp, options);
      return reply("text/html", resource.text, { "content-security-policy": csp });
    }
    requests.push(url);
    if (url.href === `${GL_JS}.js`) return reply("text/javascript", `${glFile("js")}\n${KEEP_MAP}`);
    if (url.href === `${GL_JS}.css`) return reply("text/css", glFile("css"));
    if (url.pathname.startsWith("/fonts/")) return reply("application/x-protobuf", "");
    const [, style] = /^\/styles\/v1\/mapbox\/([\w-]+)$/.exec(url.pathname) ?? [];
    if (!style) return route.abort();
    const body = options.styleStatus ? { message: "Refused" } : baseMap(style);
    return reply("application/json", JSON.stringify(body), {}, options.styleStatus);
  });
  await context.exposeFunction("callTool", (params) => {
    calls.push(params);
    return mcp.client.callTool({ name: params.name, arguments: params.arguments });
  });
  if (options.blocks === "webgl") {
    await context.addInitScript("HTMLCanvasElement.prototype.getContext = () => null");
  }

  const page = await context.newPage();
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("dialog", (dialog) => errors.push(`A script ran: ${dialog.message()}`));
  await page.goto(CHAT);
  await page.addScriptTag({ content: `{${script}}` });
  const hostContext = {
    theme,
    displayMode: "inline",
    availableDisplayModes: ["inline", "fullscreen"],
  };
  const [frame] = await Promise.all([
    page.waitForEvent("framenavigated", (frame) => frame.url() === SANDBOX),
    page.evaluate((all) => embed(all), { src: SANDBOX, args, result, hostContext }),
  ]);

  /** Where positions are on the screen. */
  const pixelsOf = (positions) =>
    frame.evaluate((positions) => {
      const { left, top } = glMap.getCanvas().getBoundingClientRect();
      return positions.map((position) => glMap.project(position))
        .map(({ x, y }) => [Math.floor(left + x), Math.floor(top + y)]);
    }, positions);

  /** Waits until the live map has drawn everything and is at rest. */
  async function drawn() {
    await frame.waitForFunction(() => globalThis.glMap?.isStyleLoaded() && innerHeight > 300);
    await frame.evaluate(() => glMap.triggerRepaint() ?? glMap.once("idle").then(() => {}));
  }

  return {
    page,
    frame,
    /** What the page asked of the network. */
    requests,
    /** What the page asked of the server. */
    calls,
    drawn,
    pixelsOf,
    /** The colours on the screen at these positions, as `[red, green, blue]`. */
    async colorsAt(...positions) {
      await drawn();
      const png = (await page.screenshot()).toString("base64");
      return page.evaluate((all) => colorsOf(all), { png, pixels: await pixelsOf(positions) });
    },
    texts: (selector: string): Promise<string[]> => frame.locator(selector).allInnerTexts(),
    /** Waits for the notice to match. */
    says: (text: RegExp) => frame.getByRole("status").filter({ hasText: text }).waitFor(),
    async [Symbol.asyncDispose]() {
      await context.close();
      assert.deepEqual(errors, []);
    },
  };
}
