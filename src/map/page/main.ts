/** The map page: takes a tool's result from the host, and shows the best map that it can. */

import type { Scene } from "../scene.ts";
import { byId, h, tinted } from "./dom.ts";
import { loadGl } from "./gl.ts";
import { type HostContext, notify, on, request, type Result } from "./host.ts";
import { LiveMap } from "./live_map.ts";
import { listResults } from "./results.ts";
import { Source } from "./source.ts";

const LIVE_HEIGHT = 540;
const ASK_AGAIN = "Ask the assistant to look it up again and redraw the map.";
const PART_EXPIRED = `Part of this map's data has expired. ${ASK_AGAIN}`;

const root = document.documentElement;
const tool = root.dataset.tool!;
let host: HostContext = {};
let args = {};
let live: LiveMap | undefined;
let gl: Promise<void> | undefined;
/** The call on show. Work for an earlier one is dropped when it finishes. */
let current: Source | undefined;

function say(message: string): void {
  byId("notice").textContent = message;
}

function clear(): void {
  live?.remove();
  live = undefined;
  byId("open").hidden = true;
  byId("map").replaceChildren();
}

function showImage(src: string): void {
  byId("map").replaceChildren(h("img", { src, alt: `Map: ${byId("title").textContent}` }));
}

/** Everything around the map itself. */
function frame({ title = "", legend = [], markers = [] }: Partial<Scene>): void {
  listResults(markers);
  byId("title").textContent = byId("title").title = title || "Map";
  const repeatsTitle = legend.length === 1 && legend[0]!.label === title;
  byId("legend").replaceChildren(
    ...(repeatsTitle ? [] : legend).map(({ label, color, opacity = 1 }) => {
      const swatch = tinted(h("i"), color);
      swatch.style.opacity = String(opacity);
      return h("li", {}, swatch, label);
    }),
  );
}

async function showLive(source: Source): Promise<void> {
  let shown: Partial<Scene> = {};
  try {
    const { scene, token, missing } = await source.handoff();
    if (!scene) throw new Error("This map's data has expired.");
    if (source === current) frame(shown = scene);
    if (!token) throw new Error("A live map needs a public Mapbox token: set MAPBOX_PUBLIC_TOKEN.");
    await (gl ??= loadGl());
    if (source !== current) return;
    clear();
    say("");
    if (missing.length > 0) report(PART_EXPIRED);
    live = new LiveMap(scene, token, host, {
      onWarning: report,
      onFailure: (reason) => queueMicrotask(() => live && fallBack(source, shown, reason)),
    });
  } catch (error) {
    await fallBack(source, shown, (error as Error).message);
  }
}

async function fallBack(source: Source, scene: Partial<Scene>, reason: string): Promise<void> {
  if (source !== current) return;
  clear();
  const image = await source.image().catch(() => undefined);
  if (source !== current) return;
  frame(image?.src ? scene : {});
  if (!image?.src) return report(`No map can be shown. ${reason} ${ASK_AGAIN}`);
  showImage(image.src);
  const notice = `Showing a static image. ${reason}`;
  if (image.missing.length > 0) report(`${notice} ${PART_EXPIRED}`);
  else say(notice);
}

/** Tells the model as well as the user, since the tool's result said that all was drawn. */
function report(text: string): void {
  say(text);
  request("ui/update-model-context", { content: [{ type: "text", text }] }).catch(() => {});
}

function adapt(change: HostContext): void {
  host = { ...host, ...change };
  root.className = root.style.colorScheme = host.theme ?? "light";
  for (const [name, value] of Object.entries(host.styles?.variables ?? {})) {
    root.style.setProperty(name, value);
  }
  const button = byId("fullscreen");
  button.hidden = !host.availableDisplayModes?.includes("fullscreen");
  button.textContent = host.displayMode === "fullscreen" ? "Exit full screen" : "Full screen";
  live?.adapt(host);
  reportSize();
}

/** A live map fills whatever frame it is given, so it asks for a height rather than measure one. */
function reportSize(): void {
  if (host.displayMode === "fullscreen") return;
  const most = host.containerDimensions?.maxHeight ?? Infinity;
  notify("size-changed", {
    height: Math.min(live ? LIVE_HEIGHT : document.body.offsetHeight, most),
  });
}

on("host-context-changed", adapt);
on("tool-input", (input: { arguments?: object }) => args = input.arguments ?? {});
on("tool-cancelled", () => say("The map was cancelled."));
on("tool-result", (result: Result) => {
  const source = current = new Source(tool, args, result);
  clear();
  frame({});
  if (result.isError) return say(result.content[0]?.text ?? "The map could not be made.");
  if (tool === "render_map_tool" || !source.keptImage) return showLive(source);
  // A live map is billed, so the image opens into one only when asked.
  say("");
  showImage(source.keptImage);
  byId("open").hidden = false;
  byId("open").onclick = byId("map").querySelector("img")!.onclick = () => showLive(source);
});

byId("fullscreen").onclick = async () => {
  const mode = host.displayMode === "fullscreen" ? "inline" : "fullscreen";
  adapt({
    displayMode: (await request<{ mode: string }>("ui/request-display-mode", { mode })).mode,
  });
};

// A sandboxed frame cannot open windows, so links, the attribution's included, go to the host.
addEventListener("click", (event) => {
  const link = (event.target as Element).closest("a");
  if (!link) return;
  event.preventDefault();
  request("ui/open-link", { url: link.href }).catch(() => {});
});

request<{ hostContext?: HostContext }>("ui/initialize", {
  protocolVersion: "2026-01-26",
  appInfo: { name: "Map", version: "1" },
  appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
}).then(({ hostContext = {} }) => {
  notify("initialized");
  adapt(hostContext);
  new ResizeObserver(reportSize).observe(document.body);
});
