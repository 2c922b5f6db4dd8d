// Pinned tools from conda-forge, installed on first use in a cache outside the checkout.
import { createHash } from "node:crypto";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fail, findProgram, run, toStandardError } from "./shell.js";

const PACKAGES = {
  compiler: ["emscripten=4.0.9", "eigen=5.0.1", "cmake", "ninja", "nodejs>=22"],
  // The emscripten package pins binaryen 117, with which optimized links fail.
  binaryen: ["binaryen=121"],
  native: ["cxx-compiler", "clangxx=21", "compiler-rt=21", "gtest", "clang-tools=21"],
  // From 22 on it skips Eigen's headers, and takes a quarter of the time.
  tidy: ["clang-tools=22", "clang-22"],
  firefox: ["firefox"],
  deno: ["deno=2"],
  bun: ["bun=1"],
  node20: ["nodejs=20"],
  edf: ["edfio"],
  torch: ["pytorch-cpu", "numpy"],
  peers: [
    "scikit-learn=1.9",
    "scikit-image",
    "py-opencv=*=headless*",
    "python-picard",
    "pyroomacoustics",
    "mne-base",
    "edfio",
    "r-psych",
    "r-lavaan",
    "r-rcppml",
    "r-gparotation",
    "r-jsonlite",
  ],
};

export const cache =
  process.env.LINEAR_FACTORS_CACHE ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "linear-factors");

/** The prefix that holds one of the sets of packages above. */
export function environment(name) {
  const packages = PACKAGES[name];
  const digest = createHash("sha256").update(packages.join()).digest("hex").slice(0, 8);
  const prefix = join(cache, `${name}-${digest}`);
  const stamp = join(prefix, ".complete");
  if (existsSync(stamp)) return prefix;

  if (name === "compiler" && process.platform === "linux" && process.arch.startsWith("arm")) {
    fail(
      "conda-forge has no Emscripten for ARM Linux. Build on an x86-64 machine and install the " +
        "tarball here, or use your own Emscripten and Eigen, as docs/building.md shows.",
    );
  }
  const installer = findProgram("micromamba", "mamba", "conda") ?? process.env.MAMBA_EXE;
  if (!installer) {
    fail(
      `micromamba, mamba or conda is needed to install ${packages[0]}, and none is on PATH.\n` +
        "Install micromamba (https://mamba.readthedocs.io/en/latest/installation/" +
        "micromamba-installation.html) and run this command again.\n" +
        "To build with your own Emscripten and Eigen instead, see docs/building.md.",
    );
  }
  console.error(`Installing ${packages.join(", ")} in ${prefix}. This happens once.`);
  rmSync(prefix, { recursive: true, force: true });
  const channel = ["--override-channels", "-c", "conda-forge"];
  run(installer, ["create", "-y", "-q", "-p", prefix, ...channel, ...packages], toStandardError);
  writeFileSync(stamp, "");
  return prefix;
}

/** This process's variables, with the prefixes' programs first on PATH. */
export function withPrograms(...prefixes) {
  const folders = prefixes.map((prefix) => join(prefix, "bin"));
  return { ...process.env, PATH: [...folders, process.env.PATH].join(delimiter) };
}
