/** What both map tools do between their arguments and their answer. */

import * as z from "zod";
import type { Dataset } from "../../datasets/dataset.ts";
import { MAX_VERTICES } from "../../datasets/geojson.ts";
import { ToolError } from "../../errors.ts";
import { clip, count, join } from "../../format.ts";
import { countVertices, partsOf } from "../../geo/parts.ts";
import { colorName, toHex } from "../../map/colors.ts";
import type { ImageOptions } from "../../map/for_image.ts";
import {
  type Handoff,
  HANDOFF_KEY,
  PAGE_URIS,
  refsIn,
  type Replay,
  REPLAY_PREFIX,
  type Step,
} from "../../map/handoff.ts";
import type { Scene } from "../../map/scene.ts";
import { publicToken } from "../../mapbox/public_token.ts";
import { staticImage } from "../../mapbox/static_image.ts";
import { compute } from "../../worker/pool.ts";
import type { Answer, Attachment, ToolContext } from "../tool.ts";

/** The model may have to read these, so they stay short. */
const MAX_REPLAY_LENGTH = 1_500;

/** The heading of hand-placed markers in the results panel. */
export const OWN_MARKERS = "Markers";

export const colorArg = z.string().refine(toHex, "expected a CSS colour such as #2563eb")
  .transform((color) => toHex(color)!);

export const refsArg = z.array(z.string()).default([])
  .describe("Refs of earlier results. <ref>#2 is one item");

/** Set by the map page. It is in the schema only because unknown arguments are dropped. */
export const pageArg = z.enum(["scene", "image"]).optional().describe("Internal. Leave out");

export function pageMeta(tool: keyof typeof PAGE_URIS): Record<string, unknown> {
  return { ui: { resourceUri: PAGE_URIS[tool] }, "ui/resourceUri": PAGE_URIS[tool] };
}

/** Loads what it can. A bad ref is a warning, or the error if there is nothing else to draw. */
export async function loadRefs(
  refs: string[],
  hasOwnShapes: boolean,
  { datasets, notes }: ToolContext,
): Promise<Dataset[]> {
  const loaded: Dataset[] = [];
  const failures: ToolError[] = [];
  let vertices = 0;
  for (const ref of new Set(refs)) {
    const dataset = await datasets.load(ref).catch((error) => {
      if (!(error instanceof ToolError)) throw error;
      failures.push(error);
    });
    if (!dataset) continue;
    const located = dataset.features.map(({ geometry }) => geometry).filter(Boolean);
    const unlocated = dataset.features.length - located.length;
    if (unlocated > 0) {
      notes.warn(`${ref}: ${count(unlocated, "row")} with no location, not drawn.`);
    }
    if (located.length > 0 || dataset.backdrop?.length) loaded.push(dataset);
    vertices += countVertices(partsOf(located));
    if (vertices > 2 * MAX_VERTICES) {
      throw new ToolError(`A map takes up to ${2 * MAX_VERTICES} vertices. Draw fewer refs.`);
    }
  }
  const isEmpty = loaded.length === 0 && !hasOwnShapes;
  if (isEmpty && failures.length > 0) throw failures[0];
  for (const { message } of failures) notes.warn(`Left off the map: ${message}`);
  return loaded;
}

export async function imageOf(
  scene: Scene,
  options: ImageOptions,
  context: ToolContext,
): Promise<Attachment> {
  const warn = (text: string): void => context.notes.warn(text);
  const { request, warnings } = await compute("fitForImage", [scene, options], context);
  warnings.forEach(warn);
  const { bytes, mimeType } = await staticImage(context.mapbox, request, warn);
  return { type: "image", data: bytes.toBase64(), mimeType };
}

/** An image has no legend, so its text gives one. */
export function legendText({ legend, markers }: Scene): string {
  const own = markers.filter(({ group, properties }) => group === OWN_MARKERS && properties?.name)
    .map(({ color, properties }) => ({ color, label: clip(String(properties!.name), 100) }));
  const entries = [...legend, ...own].slice(0, 20)
    .map(({ label, color }) => `${colorName(color)}: ${label}`);
  return join("", entries.length > 0 && `Legend: ${entries.join("; ")}.`);
}

export async function handoff(whole: Scene, token: string, context: ToolContext) {
  const { scene, warnings } = await compute("fitForPage", [whole], context);
  for (const warning of warnings) context.notes.warn(warning);
  return { [HANDOFF_KEY]: { scene, token, missing: [] } satisfies Handoff };
}

/** Answers a page whose host kept the scene from it. Dead refs are named, for it to replay. */
export async function sceneForPage(
  args: unknown,
  compose: () => Promise<Scene>,
  context: ToolContext,
): Promise<Answer<{ message: string }>> {
  const missing: string[] = [];
  for (const ref of refsIn(args)) await context.datasets.load(ref).catch(() => missing.push(ref));
  const scene = await compose().catch((error) => {
    if (missing.length === 0) throw error;
  });
  const reply: Handoff = {
    scene: scene ? (await compute("fitForPage", [scene], context)).scene : undefined,
    token: await publicToken(context.mapbox, context.settings.publicToken),
    missing,
  };
  return { data: { message: "Data for the map page." }, meta: { [HANDOFF_KEY]: reply } };
}

/** The calls that would make the refs in `args` again, for hosts that keep only `content`. */
export async function replayNote(
  args: unknown,
  { datasets }: ToolContext,
  resolved?: object,
): Promise<Attachment[]> {
  const follow = async (ref: string, known: Step[]): Promise<Step[] | undefined> => {
    if (known.some(([made]) => made === ref)) return known;
    const call = (await datasets.load(ref).catch(() => undefined))?.madeBy;
    if (!call) return undefined;
    let steps: Step[] | undefined = known;
    for (const needed of refsIn(call.args)) steps &&= await follow(needed, steps);
    steps &&= [...steps, [ref, call.tool, call.args]];
    return JSON.stringify(steps ?? []).length <= MAX_REPLAY_LENGTH ? steps : undefined;
  };
  let steps: Step[] = [];
  for (const ref of refsIn(args)) steps = await follow(ref, steps) ?? steps;
  if (steps.length === 0 && !resolved) return [];
  const replay: Replay = { steps, resolved };
  return [{ type: "text", text: REPLAY_PREFIX + JSON.stringify(replay) }];
}
