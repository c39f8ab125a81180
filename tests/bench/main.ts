/** Runs every benchmark, or those named. Each is a module that reports as it is imported. */

const SUITES = ["startup", "geometry", "interfaces", "jobs", "data", "http", "agents"];

for (const suite of Deno.args.length > 0 ? Deno.args : SUITES) await import(`./${suite}.ts`);
