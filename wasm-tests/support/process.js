import { execFileSync } from "node:child_process";
import { stripVTControlCharacters } from "node:util";

/** The lines that a module prints in a new Node process, which must end by itself. */
export function inNewProcess(script, env) {
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
    encoding: "utf8",
    timeout: 50_000,
    env: { ...process.env, ...env },
  });
  return stripVTControlCharacters(output).trim().split("\n");
}
