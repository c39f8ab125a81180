import { ToolError } from "../errors.ts";
import { clip, count, join } from "../format.ts";
import { redact } from "../token.ts";
import { readArguments } from "./arguments.ts";
import { byteLength, fit, jsonFits } from "./fit.ts";
import type { Answer, CommonFields, Tool, ToolContext, ToolResult } from "./tool.ts";

/** A question for the user. Its ticket fetches the result for whichever option they pick. */
export interface Question {
  /** What to ask. */
  message: string;
  /** The options. */
  labels: string[];
  /** Holds the results until the answer comes. */
  ticket: string;
}

/** A call's result, and a question that could narrow it. */
export interface Outcome {
  /** The whole result, which stands if nothing is picked. */
  result: ToolResult;
  /** Only for a caller that can ask. */
  question?: Question;
}

/** The one wrapper around every tool: arguments in, a result within its budget out. */
export async function runTool(
  tool: Tool,
  rawArguments: unknown,
  context: ToolContext,
  canAsk: boolean,
): Promise<Outcome> {
  try {
    const args = readArguments(tool.input, rawArguments, (message) => context.notes.warn(message));
    const answer = await tool.run(args, context);
    const repeats = !args.permanent && isReplayable(tool, rawArguments, context);
    const madeBy = repeats ? { tool: tool.name, args: rawArguments } : undefined;
    const dataset = answer.dataset && { ...answer.dataset, madeBy };
    const result = await present(tool, args, { ...answer, dataset }, context);
    if (!canAsk || !answer.choice) return { result };

    const { question: message, options } = answer.choice;
    const narrowed = options.map((option) => present(tool, args, option.answer, context));
    const ticket = await context.datasets.stash([result, ...await Promise.all(narrowed)]);
    return { result, question: { message, labels: options.map(({ label }) => label), ticket } };
  } catch (error) {
    context.signal.throwIfAborted();
    return { result: failure(error, context) };
  }
}

/** The result for the option picked, or the whole one. Undefined if the ticket has expired. */
export async function pickResult(
  { datasets }: ToolContext,
  ticket: string,
  index: number | undefined,
): Promise<ToolResult | undefined> {
  const results = await datasets.recall(ticket);
  if (!Array.isArray(results)) return undefined;
  const [whole, ...narrowed] = results as ToolResult[];
  return narrowed[index ?? -1] ?? whole;
}

/** A map repeats such a call unasked, so it must be short, cheap and harmless. */
function isReplayable(tool: Tool, args: unknown, { mapbox }: ToolContext): boolean {
  const { requests = 0, matrix_elements = 0 } = mapbox.budget.usage ?? {};
  const isCheap = requests <= 10 && matrix_elements <= 100;
  return isCheap && !tool.sideEffects && jsonFits(args ?? {}, 1_000);
}

async function present(
  tool: Tool,
  args: Record<string, unknown>,
  answer: Answer<Record<string, unknown>>,
  { datasets, mapbox, notes, settings }: ToolContext,
): Promise<ToolResult> {
  const { data, dataset, wantsGeometry = false, attachments = [], meta } = answer;
  const warnings = [...notes.warnings, ...answer.warnings ?? []].map(redact);
  const ref = dataset && await datasets.save(dataset);
  const common: CommonFields = {
    ...ref && { ref, mapboxRender: { ref } },
    ...notes.resolved.length > 0 && { resolved: notes.resolved },
    ...warnings.length > 0 && { warnings },
    ...notes.partial && { partial: true },
    ...mapbox.budget.usage && { usage: mapbox.budget.usage },
  };
  const render = (result: Record<string, unknown>): string =>
    tool.text && args.format !== "json_string"
      ? join("\n", tool.text(result, args), describeCommon(result))
      : JSON.stringify(result);
  const result = await fit({ ...data, ...common }, {
    maxBytes: settings.maxResultBytes,
    overflow: tool.overflow ?? {},
    wantsGeometry,
    render,
    saveTable: (title, features) => datasets.save({ kind: "data", title, features }),
  });
  return {
    content: [{ type: "text", text: render(result) }, ...attachments],
    // An answer to an app is structured even where the tool's other answers are images.
    ...(tool.output || meta) && { structuredContent: result },
    ...meta && { _meta: meta },
  };
}

function describeCommon({ ref, resolved = [], warnings = [], usage }: CommonFields): string {
  return join(
    "\n",
    resolved.length > 0 && `Resolved: ${resolved.join("; ")}`,
    ...warnings.map((warning) => `Warning: ${warning}`),
    ref && `Ref: ${ref}`,
    usage && usage.requests + (usage.matrix_elements ?? 0) > 1 && join(
      ", ",
      `Usage: ${count(usage.requests, "request")}`,
      usage.matrix_elements && count(usage.matrix_elements, "matrix element"),
    ),
  );
}

/** An error, with the notes that may explain it: a misspelt argument, a name taken wrongly. */
function failure(error: unknown, { notes, mapbox, settings }: ToolContext): ToolResult {
  const message = error instanceof ToolError
    ? error.message
    : `The tool failed unexpectedly (${error}). This is a fault in the server, not in the call.`;
  // The latest warnings are the nearest to the cause.
  const warnings = [...notes.warnings].slice(-5);
  const resolved = notes.resolved.slice(0, 10);
  let text = redact(
    join("\n", message, describeCommon({ warnings, resolved, usage: mapbox.budget.usage })),
  );
  const { maxResultBytes } = settings;
  // A character takes three bytes at most.
  if (byteLength(text) >= maxResultBytes) text = clip(text, maxResultBytes / 3 - 2);
  return { content: [{ type: "text", text }], isError: true };
}
