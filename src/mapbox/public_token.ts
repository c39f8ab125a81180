import * as z from "zod";
import { ToolError } from "../errors.ts";
import type { Mapbox } from "./client.ts";
import { listOf } from "./lenient.ts";
import { pathSegment } from "./request.ts";

const PUBLIC = /^pk\.[\w=-]+\.[\w-]+$/;

const tokenList = listOf(z.object({ token: z.string().regex(PUBLIC) }));

/**
 * A token that a browser may see: the caller's own if it is public, else their account's default
 * one, else the operator's. Nothing is kept between calls, so nothing can reach another caller.
 */
export async function publicToken(mapbox: Mapbox, fallback = ""): Promise<string | undefined> {
  return mapbox.tokenIfPublic ?? await accountDefault(mapbox) ?? PUBLIC.exec(fallback)?.[0];
}

async function accountDefault(mapbox: Mapbox): Promise<string | undefined> {
  if (!mapbox.account) return undefined;
  try {
    const path = `tokens/v2/${pathSegment(mapbox.account)}`;
    const request = { path, query: { default: true }, cost: { requests: 0 } };
    return (await mapbox.json({ api: "Tokens", ...request }, tokenList))[0]?.token;
  } catch (error) {
    // Most often the token lacks the tokens:read scope.
    if (error instanceof ToolError) return undefined;
    throw error;
  }
}
