import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { fail, root, run, toStandardError } from "./shell.js";

/** Installs the npm packages unless they are there and newer than the lock file. */
export function installDependencies() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    fail(`building needs Node 20.19 or later, and this is ${process.version}. See nodejs.org.`);
  }
  // Inside `npm install` the packages are in place, and npm has not yet written its own record.
  if (["install", "ci"].includes(process.env.npm_command)) return;
  const record = join(root, "node_modules", ".package-lock.json");
  const lock = join(root, "package-lock.json");
  if (existsSync(record) && statSync(record).mtimeMs >= statSync(lock).mtimeMs) return;
  const flags = ["--include=dev", "--ignore-scripts", "--no-dry-run"];
  run("npm", ["ci", ...flags], toStandardError);
}
