// What conda-forge does not have, and the system may.
import { spawnSync } from "node:child_process";
import { findProgram, run } from "./shell.js";

/** Installs Debian packages, where this process may. */
export function installWithApt(...packages) {
  if (process.getuid?.() !== 0 || !findProgram("apt-get")) return false;
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  run("apt-get", ["update", "-qq"], { env });
  run("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...packages], { env });
  return true;
}

/** A peer in the benchmark, for the system's R. */
export const hasPcaMethods = () => spawnSync("Rscript", ["-e", "library(pcaMethods)"]).status === 0;

/** A peer in the benchmark, which Python loads. */
export const hasSpeex = () =>
  String(spawnSync("/sbin/ldconfig", ["-p"]).stdout).includes("libspeexdsp.so.1");
