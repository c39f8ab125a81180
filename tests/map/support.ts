/** What the map tests share, in and out of the browser. */

import { connect } from "../support/client.ts";
import { startFakeMapbox, TOKEN, town } from "../support/fake_mapbox.ts";

export const SHOWS_APPS = {
  extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } },
};

/** A server on the fake API, with a client that shows apps unless `capabilities` says otherwise. */
export async function mapServer(options = {}) {
  const api = startFakeMapbox();
  const start = (more = {}) =>
    connect({
      endpoint: api.endpoint,
      token: TOKEN,
      capabilities: SHOWS_APPS,
      ...options,
      ...more,
    });
  const mcp = await start();
  const ref = async (tool: string, args: object) => (await mcp.call(`${tool}_tool`, args)).ref;
  return {
    ...mcp,
    api,
    /** Another server on the same API, with none of this one's refs. */
    restart: start,
    ref,
    load: (features: object[]) => ref("load_data", { text: JSON.stringify(collection(features)) }),
    /** The last static image asked for, taken apart. */
    lastImage: () => api.requests.findLast(({ image }) => image)!.image!,
    async [Symbol.asyncDispose]() {
      await mcp[Symbol.asyncDispose]();
      await api[Symbol.asyncDispose]();
    },
  };
}

export const collection = (features: object[]) => ({ type: "FeatureCollection", features });

export const feature = (type: string, coordinates: unknown, properties = {}) => (
  { type: "Feature", geometry: { type, coordinates }, properties }
);

/** A square in the town, from its south-west corner. All in metres. */
export function square(east: number, north: number, side: number, properties = {}) {
  const corners = [[0, 0], [side, 0], [side, side], [0, side], [0, 0]];
  return feature("Polygon", [corners.map(([x, y]) => town.at(east + x, north + y))], properties);
}

/** Named points that spiral evenly out from the town's centre. */
export function customers(length: number) {
  return Array.from({ length }, (_, i) => {
    const radius = 3000 * Math.sqrt(i / length);
    const position = town.at(radius * Math.cos(i * 2.4), radius * Math.sin(i * 2.4));
    return feature("Point", position, { name: `Customer ${i + 1}`, spend: i });
  });
}
