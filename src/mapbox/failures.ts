import { ToolError } from "../errors.ts";
import { clip, formatMeters, formatPosition, join } from "../format.ts";
import { nearestPoints } from "../geo/sphere.ts";
import type { Position } from "../geo/types.ts";
import type { Api } from "./apis.ts";
import { redact } from "../token.ts";

/** Mapbox refused a request, or answered that it has no result. */
export class MapboxError extends ToolError {
  constructor(message: string, readonly status: number, readonly code?: string) {
    super(redact(message));
  }
}

/** Whether Mapbox worked as it should, and found that there is no route, match or area. */
export function isNoResult(error: unknown): error is MapboxError {
  return error instanceof MapboxError && error.status === 200;
}

const ADVICE_BY_STATUS: Record<number, string> = {
  401: "Check that the Mapbox access token is complete and has not expired or been revoked.",
  403: "The token lacks a scope, is restricted to certain URLs, or its account has no access.",
  404: "Check the id or name that was asked for.",
  413: "Send less at a time.",
  414: "Send less at a time.",
};

const ADVICE_BY_CODE: Record<string, string> = {
  NoRoute: "No route joins these points. Try another profile, and check that each point is " +
    "where you expect, longitude first.",
  NoSegment: "A point is too far from any road or path. Check that longitude comes first.",
  NoMatch: "The trace follows no road. Try larger radiuses or another profile.",
  NoTrips: "Some stops cannot be reached from the others. matrix_tool shows which.",
};

/** Explains a failed response. A body that is not JSON is never repeated. */
export function describeFailure(
  api: Api,
  status: number,
  body: unknown,
  points: readonly Position[] = [],
): MapboxError {
  const { code, message, error } = Object(body) as Record<string, unknown>;
  const text = (value: unknown): string | undefined =>
    typeof value === "string" ? clip(redact(value), 300) : undefined;
  const reason = join(": ", text(code), text(message) ?? text(error)).replace(/\.$/, "");
  const advice = ADVICE_BY_CODE[text(code) ?? ""] ?? ADVICE_BY_STATUS[status] ??
    (status >= 400 && status < 500 ? "Correct the arguments and try again." : "Try again shortly.");
  const what = status === 200 ? "gave no result" : `answered HTTP ${status}`;
  return new MapboxError(
    `The Mapbox ${api} API ${what}${reason && ` (${reason})`}. ${advice}${
      code === "NoSegment" ? remotest(points) : ""
    }`,
    status,
    text(code),
  );
}

/** Mapbox does not say which point is off the road. It is nearly always one far from the rest. */
function remotest(points: readonly Position[]): string {
  if (points.length < 3) return "";
  const gaps = points.map((point) => nearestPoints(points, point, 2)[1]!.metres);
  const widest = Math.max(...gaps);
  if (widest < 1_000) return "";
  const position = formatPosition(points[gaps.indexOf(widest)]!);
  return ` The likeliest is ${position}, ${formatMeters(widest)} from the nearest other.`;
}

export function rateLimited(api: Api, resetMs: number | undefined): MapboxError {
  const when = resetMs ? `after ${new Date(resetMs).toISOString()}` : "in a minute";
  return new MapboxError(`The Mapbox ${api} API's rate limit is used up. Try again ${when}.`, 429);
}

export function unreadable(api: Api, contentType: string): MapboxError {
  return new MapboxError(
    `The Mapbox ${api} API's answer (${clip(contentType, 40) || "no content type"}) was not in ` +
      "the expected form. A proxy may be answering in its place; otherwise try again shortly.",
    502,
  );
}
