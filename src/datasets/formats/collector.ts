import { ToolError } from "../../errors.ts";
import { count } from "../../format.ts";
import { checkpoint } from "../../geo/checkpoint.ts";
import { countVertices, partsOf } from "../../geo/parts.ts";
import type { Feature } from "../../geo/types.ts";
import { LimitError, MAX_VERTICES, readFeatures } from "../geojson.ts";

/** A row, feature or track point that was not loaded. */
export interface Skipped {
  /** Where it is in the file, such as "row 7". */
  at: string;
  reason: string;
}

/** Gathers what a parser finds, and keeps it within the limits. */
export class Collector {
  readonly features: Feature[] = [];
  readonly skipped: Skipped[] = [];
  readonly warnings: string[] = [];
  #vertices = 0;

  /** Refuses the data as soon as so many more vertices are known to be too many. */
  expect(vertices: number): void {
    checkpoint();
    if (this.#vertices + vertices <= MAX_VERTICES) return;
    throw new LimitError(
      `The data is over the limit of ${MAX_VERTICES} vertices or rows. Split or simplify it.`,
    );
  }

  skip(at: string, reason: string): void {
    this.#spend(1);
    this.skipped.push({ at, reason });
  }

  /** Checks and adds the GeoJSON that `read` gives. Any `ToolError` skips it, with that reason. */
  add(at: string, read: () => unknown): void {
    let features: Feature[];
    try {
      features = readFeatures(read(), "");
    } catch (error) {
      if (error instanceof LimitError) this.expect(Infinity);
      if (!(error instanceof ToolError)) throw error;
      return this.skip(
        at,
        error.message.replace(/^(\.geometry)?(\.coordinates)?(: |\.)?|\.$/g, ""),
      );
    }
    for (const feature of features) {
      const { geometry } = feature;
      this.#spend(!geometry || geometry.type === "Point" ? 1 : countVertices(partsOf([geometry])));
      this.features.push(feature);
    }
  }

  /** Refuses data whose faults cast doubt on the rest of it. */
  finish(axesNamed: boolean): void {
    const { features, skipped } = this;
    const refuse = (outcome: string, { at, reason }: Skipped): never => {
      throw new ToolError(`${outcome}. At ${at}: ${reason}.`);
    };
    if (features.length === 0) {
      if (skipped[0]) refuse("Nothing could be loaded", skipped[0]);
      throw new ToolError("The data has no rows or features.");
    }
    // Where axes are swapped throughout, the positions that happen to be in range are wrong too.
    const swapped = skipped.filter(({ reason }) => reason.includes("swapped"));
    const rulesOutSwap = ({ geometry }: Feature): boolean =>
      geometry?.type !== "Point" || Math.abs(geometry.coordinates[0]) > 90;
    const isSlip = swapped.length === 1 && (axesNamed || features.some(rulesOutSwap));
    if (swapped.length * 10 > this.#vertices && !isSlip) {
      refuse(`The axes look swapped in ${count(swapped.length, "place")}`, swapped[0]!);
    }
  }

  /** A row with no vertices counts as one, since it takes as much room. */
  #spend(vertices: number): void {
    this.expect(vertices);
    this.#vertices += vertices;
  }
}
