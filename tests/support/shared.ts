import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Reference data kept beside the repository. Tests that need it are ignored without it. */
export const SHARED = fileURLToPath(new URL("../../../shared/", import.meta.url));

export const needsShared = { ignore: !existsSync(SHARED) };
