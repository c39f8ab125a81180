import * as z from "zod";
import { findName, propertyNames } from "../../datasets/columns.ts";
import { addressColumns, houseAndStreet } from "../../datasets/formats/headings.ts";
import { ToolError } from "../../errors.ts";
import { clip, count, formatPosition, join, quote } from "../../format.ts";
import { feature } from "../../geo/parts.ts";
import type { Feature, Position } from "../../geo/types.ts";
import { BATCH_LIMIT, geocodable, geocodeBatch } from "../../mapbox/geocoding.ts";
import { labelOf, type Place } from "../../mapbox/place.ts";
import { fanOut, slices } from "../../travel/fan_out.ts";
import { doubtAbout } from "../../travel/match_quality.ts";
import { countryArg, languageArg, pointArg, record } from "../fields.ts";
import { defineTool, type ToolContext } from "../tool.ts";

interface RowReport {
  /** As in `<ref>#n`. */
  row: number;
  query: string;
  match?: string;
  location?: Position;
  reason?: string;
}

const reports = z.array(record<RowReport>());

export const batchGeocodeTool = defineTool({
  name: "batch_geocode_tool",
  title: "Geocode many addresses",
  description: "Locate a list of addresses, or the rows of a ref, keeping order and columns. " +
    "Billed per address. For a business or landmark use search_and_geocode_tool.",
  toolset: "data",
  input: z.object({
    addresses: z.array(z.string()).optional(),
    ref: z.string().optional(),
    columns: z.array(z.string()).optional().describe("Of the ref, joined into an address"),
    proximity: pointArg.optional(),
    country: countryArg,
    language: languageArg,
    permanent: z.boolean().optional().describe("Buys the right to store results"),
  }),
  output: z.object({
    total: z.number(),
    matched: z.number(),
    results: reports.optional(),
    weak: reports,
    failed: reports,
  }),
  overflow: { rows: ["results"], tables: ["weak", "failed"] },
  async run({ country, language, permanent, ...args }, context) {
    const { mapbox, resolve, notes } = context;
    const { rows, addresses } = await readRows(args, context);
    // Rows with a location are not paid for again, so a partial result can be passed back in.
    const queries = addresses.map((address, index) =>
      rows[index]!.geometry ? undefined : geocodable(address)
    );
    const distinct = [...new Set(queries)].filter((query) => query !== undefined);
    const cost = { requests: distinct.length };
    mapbox.budget.plan(cost);
    const proximity = args.proximity === undefined
      ? undefined
      : (await resolve.stop(args.proximity, "proximity", undefined, cost)).position;

    const matches = new Map<string | undefined, Place | undefined>();
    let attribution: string | undefined;
    await fanOut(context, slices(distinct, BATCH_LIMIT), async (batch) => {
      const answer = await geocodeBatch(mapbox, batch, { proximity, country, language, permanent });
      batch.forEach((query, index) => matches.set(query, answer.matches[index]));
      attribution = answer.attribution;
    });

    const judged = rows.map((row, index) => {
      const query = addresses[index]!;
      const match = matches.get(queries[index]);
      const geometry = row.geometry ?? match?.geometry ?? null;
      const doubt = match ? doubtAbout(query, match) ?? streetOnly(match) : earlierDoubt(row);
      const reason = geometry ? doubt : whyUnmatched(query, matches);
      const status = !geometry ? "failed" : doubt ? "weak" : "matched";
      const label = match ? labelOf(match) : row.properties.geocode_match as string | undefined;
      const report = {
        row: index + 1,
        query,
        match: label,
        location: match?.geometry.coordinates,
        reason,
      };
      const properties = { ...row.properties, geocode_status: status, geocode_match: label };
      return { status, report, row: row.geometry ? row : { ...row, geometry, properties } };
    });
    const having = (wanted: string): RowReport[] =>
      judged.filter(({ status }) => status === wanted).map(({ report }) => report);
    const [weak, failed] = [having("weak"), having("failed")];
    const located = rows.filter(({ geometry }) => geometry).length;
    if (located > 0) notes.warn(`${count(located, "row")} had a location already, which was kept.`);
    if (weak.length + failed.length > 0) {
      notes.warn(
        "Weak matches are located but may be wrong. Failed rows are kept, with no location.",
      );
    }
    return {
      data: {
        total: rows.length,
        matched: rows.length - weak.length - failed.length,
        results: args.addresses && having("matched"),
        weak,
        failed,
      },
      dataset: {
        kind: "data",
        title: "Addresses",
        features: judged.map(({ row }) => row),
        attribution,
      },
    };
  },
  text({ total, matched, results = [], weak, failed }) {
    const describe =
      (heading: string) => ({ row, query, match, location, reason }: RowReport): string =>
        join(
          " ",
          `${heading}${row}.`,
          reason && `${quote(query)} (${reason})${match ? ":" : ""}`,
          match,
          location && formatPosition(location),
        );
    return join(
      "\n",
      `${matched} of ${total} matched, ${weak.length} weak, ${failed.length} failed.`,
      ...results.map(describe("")),
      ...weak.map(describe("Weak: ")),
      ...failed.map(describe("Failed: ")),
    );
  },
});

/** A street may be miles long, so its middle locates a row poorly. */
function streetOnly({ properties }: Place): string | undefined {
  return properties.feature_type === "street" ? "matched only a street" : undefined;
}

function earlierDoubt({ properties }: Feature): string | undefined {
  return properties.geocode_status === "weak" ? "weak before" : undefined;
}

function whyUnmatched(address: string, asked: Map<string | undefined, unknown>): string {
  const query = geocodable(address);
  if (!query) return /[\p{L}\p{N}]/u.test(address) ? "too long for an address" : "no address";
  return asked.has(query) ? "no match" : "not fetched";
}

async function readRows(
  { addresses, ref, columns }: { addresses?: string[]; ref?: string; columns?: string[] },
  { resolve }: ToolContext,
): Promise<{ rows: Feature[]; addresses: string[] }> {
  if (addresses?.length && !ref) {
    return { rows: addresses.map((address) => feature(null, { address })), addresses };
  }
  if (!ref || addresses?.length) throw new ToolError("Give addresses, or a ref and its columns.");
  const rows = await resolve.features(ref, "ref");
  const names = [...propertyNames(rows)];
  const keys = columns?.length
    ? columns.map((name) => findName(name, names))
    : addressColumns(names);
  // Several may be parts of one address, or a billing and a shipping address.
  if (!columns?.length && keys.length !== 1) {
    const choices = clip((keys.length > 0 ? keys : names).join(", "), 600);
    throw new ToolError(`columns: name those that make up the address, from: ${choices}.`);
  }
  // A house number goes with its street, on whichever side the columns have it.
  const pair = houseAndStreet(keys);
  const line = keys.filter((key) => pair?.includes(key));
  const groups = keys.flatMap((key) => key === line[0] ? [line] : key === line[1] ? [] : [[key]]);
  const addressOf = ({ properties }: Feature): string =>
    join(
      ", ",
      ...groups.map((group) => join(" ", ...group.map((key) => String(properties[key] ?? "")))),
    );
  return { rows, addresses: rows.map(addressOf) };
}
