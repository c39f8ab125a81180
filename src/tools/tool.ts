import type * as z from "zod";
import type { Dataset } from "../datasets/dataset.ts";
import type { Datasets } from "../datasets/datasets.ts";
import type { Usage } from "../mapbox/budget.ts";
import type { Settings, Toolset } from "../settings.ts";
import type { Job } from "../travel/job.ts";
import type { Resolver } from "./resolve.ts";

/** Everything that a tool may use, made afresh for each call. */
export interface ToolContext extends Job {
  /** Names the caller, for anything that must be shared fairly or kept apart. */
  owner: string;
  /** The caller's refs. */
  datasets: Datasets;
  /** Turns any form of a geometric argument into geometry. */
  resolve: Resolver;
  /** The operator's settings. */
  settings: Settings;
  /** Whether the caller's client can show a live map. */
  showsApps: boolean;
}

/** Content that follows the text of a result. */
export type Attachment =
  | { type: "text"; text: string }
  | { type: "image"; data: string; mimeType: string }
  | { type: "resource_link"; uri: string; name: string; mimeType: string };

/** What a tool's `run` returns. */
export interface Answer<Data> {
  /** The structured result, whole. The wrapper trims it to the size budget. */
  data: Data;
  /** Stored, and named by the result's `ref`. */
  dataset?: Dataset;
  /** Warnings that hold for this answer but not for every other in a `choice`. */
  warnings?: string[];
  /** The caller asked for geometry by name, so it may fill the whole size budget. */
  wantsGeometry?: boolean;
  /** Images and links. */
  attachments?: Attachment[];
  /** For the client or its app, not for the model. */
  meta?: Record<string, unknown>;
  /** Narrower answers that the user may pick from, where the client can ask. */
  choice?: { question: string; options: { label: string; answer: Answer<Data> }[] };
}

/** What a tool leaves out when its result is too large. In a path, `*` is each item of a list. */
export interface Overflow {
  /** Geometry that the ref also holds. It is inline only while the result stays small. */
  geometry?: string[];
  /** Other fields that the ref also holds, dropped in this order until the result fits. */
  details?: string[];
  /** Lists that the ref also holds, cut short. */
  rows?: string[];
  /** Other lists, cut short and stored whole under a ref of their own. */
  tables?: string[];
}

/** A tool: what it is called, what it takes and gives, and a short `run`. */
export interface Tool<Input extends z.ZodObject = z.ZodObject, Data = Record<string, unknown>> {
  /** The name that a model calls it by. */
  name: string;
  /** The name that people see. */
  title: string;
  /** When to use it, and when to use its neighbour. */
  description: string;
  /** The group it is switched on and off with. */
  toolset?: Toolset;
  /** It never touches the network. */
  offline?: boolean;
  /** It changes something outside this server. */
  sideEffects?: boolean;
  /** Its arguments. */
  input: Input;
  /** Its structured result. A tool without one answers in text and attachments alone. */
  output?: z.ZodType<Data>;
  /** How to trim a large result. */
  overflow?: Overflow;
  /** Published as the tool's `_meta`. */
  meta?: Record<string, unknown>;
  /** Does the work. Throws a `ToolError` for anything that the caller can mend. */
  run(
    args: z.output<Input>,
    context: ToolContext,
  ): Answer<NoInfer<Data>> | Promise<Answer<NoInfer<Data>>>;
  /** Says the same as the trimmed data, for clients that show the model only text. */
  text?(data: Data, args: z.output<Input>): string;
}

/** Infers the types of `run` and `text` from the schemas. */
export function defineTool<Input extends z.ZodObject, Data extends Record<string, unknown>>(
  tool: Tool<Input, Data>,
): Tool<Input, Data> {
  return tool;
}

/** The fields that the wrapper adds to any tool's data. */
export interface CommonFields {
  /** The result's dataset. */
  ref?: string;
  /** The same ref, under the name that `@mapbox/mcp-server` gives it. */
  mapboxRender?: { ref: string };
  /** What each place name was taken to mean. */
  resolved?: string[];
  /** Whatever makes the answer less than what was asked. */
  warnings?: string[];
  /** A failure midway left part of the work undone. */
  partial?: true;
  /** What Mapbox billed for. */
  usage?: Usage;
}

/** A finished call, in the shape of an MCP tool result. */
export interface ToolResult {
  /** The answer as text, then any attachments. */
  content: [{ type: "text"; text: string }, ...Attachment[]];
  /** The answer as data. */
  structuredContent?: Record<string, unknown> & CommonFields;
  /** Set when the text is an error. */
  isError?: true;
  /** For the client or its app, not for the model. */
  _meta?: Record<string, unknown>;
}
