import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { root, runTool, toStandardError } from "./shell.js";

/** Checks web/ and writes its declarations. Only what changed since the last time is checked again. */
export function writeTypes(folder = join(root, "dist", "types")) {
  const kept = join(root, "build", "types");
  const record = ["--incremental", "--tsBuildInfoFile", `${kept}.tsbuildinfo`];
  runTool("tsc", ["-p", "web", "--outDir", kept, ...record], toStandardError);
  const isStale = (path) =>
    path.endsWith(".d.ts") &&
    !existsSync(join(root, "web", path.slice(kept.length).replace(/d\.ts$/, "ts")));
  cpSync(kept, folder, { recursive: true, filter: (path) => !isStale(path) });
}
