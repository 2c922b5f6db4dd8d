// Running other programs. The set-up scripts use Node's own modules alone, so that they work
// before any npm package is installed.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Ends the script with one message and no stack trace. */
export function fail(message) {
  console.error(`\nlinear-factors: ${message}\n`);
  process.exit(1);
}

if (process.platform === "win32") {
  fail(
    "building needs Linux or macOS. On Windows, run this command in WSL " +
      "(https://learn.microsoft.com/windows/wsl/install). The built package runs on any system.",
  );
}

/** The full path of the first of these programs that is on PATH. */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Runs a program in the repository's root, and ends the script if it fails. */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (error) fail(`could not run ${program}: ${error.message}`);
  if (status !== 0) fail(`${program} ${args.slice(0, 4).join(" ")} failed (status ${status}).`);
}

/** For `run`: prints to standard error, since npm parses what `npm pack` writes to standard output. */
export const toStandardError = { stdio: ["ignore", 2, 2] };

/** Runs the command of an installed npm package. */
export function runTool(name, args, options) {
  run(join(root, "node_modules", ".bin", name), args, options);
}
