// Builds every binary, installs the peers, and runs bench/run.js in a Node that has relaxed SIMD.
import { join } from "node:path";
import { environment } from "./lib/environments.js";
import { buildPackage } from "./lib/package.js";
import { run } from "./lib/shell.js";
import { hasPcaMethods, hasSpeex, installWithApt } from "./lib/system-packages.js";

await buildPackage({ release: true });
environment("peers");
if (!hasPcaMethods()) installWithApt("r-bioc-pcamethods");
if (!hasSpeex()) installWithApt("libspeexdsp1");
run(join(environment("compiler"), "bin", "node"), ["bench/run.js", ...process.argv.slice(2)]);
