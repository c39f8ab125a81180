import leven from "leven";

/** The candidates most like a mistyped name, best first. None, if nothing is close. */
export function nearestNames(typed: string, candidates: Iterable<string>, limit = 3): string[] {
  const wanted = typed.toLowerCase().slice(0, 100);
  const tolerance = Math.ceil(wanted.length / 3);
  const edits = (name: string): number => {
    const overlaps = wanted.length > 2 && (name.includes(wanted) || wanted.includes(name));
    return Math.min(leven(wanted, name), overlaps ? tolerance : Infinity);
  };
  return [...candidates]
    .map((name) => ({ name, edits: edits(name.toLowerCase()) }))
    .filter(({ edits }) => edits <= tolerance)
    .sort((a, b) =>
      a.edits - b.edits ||
      Math.abs(a.name.length - wanted.length) - Math.abs(b.name.length - wanted.length)
    )
    .slice(0, limit)
    .map(({ name }) => name);
}

/** A sentence to append to an error about an unknown name, or nothing. */
export function didYouMean(typed: string, candidates: Iterable<string>, limit = 1): string {
  const names = nearestNames(typed, candidates, limit);
  return names.length > 0 ? ` Did you mean ${names.join(", ")}?` : "";
}
