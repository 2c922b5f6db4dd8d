// The GoogleTest suite, built natively under AddressSanitizer and UndefinedBehaviorSanitizer.
import { join } from "node:path";
import { buildFolder, configure } from "./lib/compile.js";
import { environment, withPrograms } from "./lib/environments.js";
import { root, run } from "./lib/shell.js";

const native = environment("native");
const env = withPrograms(native, environment("compiler"));
const folder = join(root, "build", "native");
const options = [
  "-DLF_SANITIZE=ON",
  `-DCMAKE_CXX_COMPILER=${join(native, "bin", "clang++")}`,
  `-DCMAKE_PREFIX_PATH=${native}`,
];
configure(folder, ["cmake", ...options], env);
buildFolder(folder, env);
run("ctest", ["--test-dir", folder, "--output-on-failure", "-j", "2", ...process.argv.slice(2)], {
  env,
});
