/** Loading GL JS, and what may stand in its way. */

import type MapboxGl from "mapbox-gl";
import { GL_JS } from "../handoff.ts";
import { h } from "./dom.ts";

/** Set by {@link loadGl}. */
export let mapboxgl: typeof MapboxGl;

/** Resolves once `mapboxgl` can draw here. Otherwise it rejects with the reason. */
export async function loadGl(): Promise<void> {
  const probe = h("canvas").getContext("webgl2");
  if (!probe) throw new Error("This app does not allow WebGL.");
  probe.getExtension("WEBGL_lose_context")?.loseContext();
  await new Promise((onmessage, onerror) => {
    const source = new Blob(["postMessage(0); close()"], { type: "text/javascript" });
    Object.assign(new Worker(URL.createObjectURL(source)), { onmessage, onerror });
  }).catch(() => Promise.reject(new Error("This app blocks the web workers that maps need.")));
  const files = [
    h("link", { rel: "stylesheet", href: `${GL_JS}.css` }),
    h("script", { src: `${GL_JS}.js` }),
  ];
  await Promise.all(
    files.map((file) =>
      new Promise((onload, onerror) =>
        document.head.prepend(Object.assign(file, { onload, onerror }))
      )
    ),
  ).catch(() => Promise.reject(new Error("Mapbox GL JS could not be loaded.")));
  mapboxgl = Object(globalThis).mapboxgl;
}

/** 3D buildings need WebAssembly, which most hosts' content security policy forbids. */
export function allowsWasm(): boolean {
  try {
    return Boolean(new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)));
  } catch {
    return false;
  }
}
