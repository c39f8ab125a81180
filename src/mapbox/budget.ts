import { ToolError } from "../errors.ts";
import type { Settings } from "../settings.ts";

/** What Mapbox bills for. Each query of a batch counts as a request. */
export interface Cost {
  requests: number;
  elements?: number;
}

/** What a tool call was billed for. */
export interface Usage {
  /** Requests to Mapbox, counting each query of a batch. */
  requests: number;
  /** Matrix elements, where any were used. */
  matrix_elements?: number;
}

type Limits = Pick<Settings, "maxRequests" | "maxMatrixElements">;

/** The spending of one tool call, held to the operator's limits. It doubles as its progress. */
export class Budget {
  #requests = 0;
  #elements = 0;
  #planned = 0;
  #settled = 0;

  constructor(
    private readonly limits: Limits,
    private readonly onProgress?: (done: number, total: number) => void,
  ) {}

  get left(): Required<Cost> {
    return {
      requests: this.limits.maxRequests - this.#requests,
      elements: this.limits.maxMatrixElements - this.#elements,
    };
  }

  get usage(): Usage | undefined {
    if (this.#requests === 0) return undefined;
    return {
      requests: this.#requests,
      ...this.#elements > 0 && { matrix_elements: this.#elements },
    };
  }

  /** Refuses work that would not fit, before any of it is paid for. */
  plan({ requests, elements = 0 }: Cost): void {
    const { maxRequests, maxMatrixElements } = this.limits;
    refuseOver(this.#elements + elements, maxMatrixElements, "matrix elements", "matrix-elements");
    refuseOver(this.#requests + requests, maxRequests, "Mapbox requests", "requests");
    this.#planned = Math.max(this.#planned, this.#requests + requests);
  }

  /** Runs one billed request. A request that fails is not billed. */
  async spend<T>(cost: Cost, request: () => Promise<T>): Promise<T> {
    this.plan(cost);
    this.charge(cost);
    try {
      const result = await request();
      this.#settled += cost.requests;
      if (cost.requests > 0 && this.#planned > 1) this.onProgress?.(this.#settled, this.#planned);
      return result;
    } catch (error) {
      this.charge(cost, -1);
      throw error;
    }
  }

  /** Records a cost that was planned for, but is known only from the answer. */
  charge({ requests, elements = 0 }: Cost, sign: 1 | -1 = 1): void {
    this.#requests += sign * requests;
    this.#elements += sign * elements;
  }
}

function refuseOver(needed: number, limit: number, what: string, flag: string): void {
  if (needed <= limit) return;
  throw new ToolError(
    `This call needs ${needed} ${what}, over the limit of ${limit}. ` +
      `Ask for less at a time, or have the operator raise --max-${flag}.`,
  );
}
