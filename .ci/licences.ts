import { readdirSync, readFileSync } from "node:fs";
import { deno, ROOT } from "./bundle.ts";

interface Graph {
  modules: { npmPackage?: string }[];
  npmPackages: Record<string, { dependencies: string[]; localPath: string }>;
}

/** The licences that must travel with a binary: ours, and those of the packages inside it. */
export async function licences(): Promise<string> {
  const { modules, npmPackages }: Graph = JSON.parse(
    await deno(["info", "--quiet", "--json", "main.ts"]),
  );
  const ids = new Set(modules.flatMap(({ npmPackage }) => npmPackage ?? []));
  for (const id of ids) npmPackages[id]!.dependencies.forEach((other) => ids.add(other));

  const notices = [...ids].filter((id) => !id.startsWith("@types/")).sort().map((id) => {
    const read = (name: string) => readFileSync(`${npmPackages[id]!.localPath}/${name}`, "utf8");
    const files = readdirSync(npmPackages[id]!.localPath).filter((name) =>
      /^(licen[cs]e|notice)/i.test(name)
    );
    const { name, version, license } = JSON.parse(read("package.json"));
    return [`${name} ${version} (${license})`, ...files.map(read)].join("\n\n");
  });
  return [readFileSync(`${ROOT}LICENSE`, "utf8"), ...notices].join(`\n${"-".repeat(80)}\n`);
}
