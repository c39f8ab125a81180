import {
  type Handoff,
  HANDOFF_KEY,
  type PageRequest,
  REFS,
  refsIn,
  type Replay,
  REPLAY_PREFIX,
  type Step,
} from "../handoff.ts";
import { callTool, type Result } from "./host.ts";

/** Gets a call's scene or image: from its result where the host kept them, else from the server. */
export class Source {
  #fetched: Promise<Handoff> | undefined;

  constructor(
    private readonly tool: string,
    private args: object,
    private readonly result: Result,
  ) {}

  /** The image that came with the result, as a URL. */
  get keptImage(): string | undefined {
    return imageIn(this.result);
  }

  async handoff(): Promise<Handoff> {
    return this.result._meta?.[HANDOFF_KEY] as Handoff | undefined ?? await this.#fetch();
  }

  async image(): Promise<{ src?: string; missing: string[] }> {
    if (this.keptImage) return { src: this.keptImage, missing: [] };
    // Fetching the scene is free, and brings back any refs that the image needs.
    const { scene, missing } = await this.#fetch();
    return { src: scene && imageIn(await this.#ask("image")), missing };
  }

  #fetch(): Promise<Handoff> {
    return this.#fetched ??= this.#recover();
  }

  async #recover(): Promise<Handoff> {
    const note = this.result.content.find(({ text }) => text?.startsWith(REPLAY_PREFIX));
    const { steps = [], resolved }: Replay = JSON.parse(
      note?.text?.slice(REPLAY_PREFIX.length) ?? "{}",
    );
    this.args = { ...this.args, ...resolved };
    const ask = async () => (await this.#ask("scene"))._meta?.[HANDOFF_KEY] as Handoff;
    const handoff = await ask();
    const needed = stepsFor(handoff.missing, steps);
    if (needed.length === 0) return handoff;
    await this.#replay(needed);
    return await ask();
  }

  #ask(_page: PageRequest): Promise<Result> {
    return callTool(this.tool, { ...this.args, _page });
  }

  /** Makes the calls again, and puts the refs that they return in place of the dead ones. */
  async #replay(steps: Step[]): Promise<void> {
    const renewed = new Map<string, string>();
    const renew = <T>(args: T): T =>
      JSON.parse(JSON.stringify(args).replace(REFS, (ref) => renewed.get(ref) ?? ref));
    for (const [ref, tool, args] of steps) {
      // A call that fails leaves its ref missing, which the page then reports.
      const result = await callTool(tool, renew(args)).catch(() => undefined);
      renewed.set(ref, String(result?.structuredContent?.ref ?? ref));
    }
    this.args = renew(this.args);
  }
}

/** The steps that made these refs, and those that they in turn drew on. */
function stepsFor(refs: string[], steps: Step[]): Step[] {
  const wanted = new Set(refs);
  for (const [ref, , args] of steps.toReversed()) {
    if (wanted.has(ref)) refsIn(args).forEach((earlier) => wanted.add(earlier));
  }
  return steps.filter(([ref]) => wanted.has(ref));
}

function imageIn({ content }: Result): string | undefined {
  const image = content.find(({ type }) => type === "image");
  return image && `data:${image.mimeType};base64,${image.data}`;
}
