// What the build says on systems that cannot run it.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test.each([
  [{ platform: "win32" }, /On Windows, run this command in WSL/],
  [{ platform: "linux", arch: "arm64" }, /no Emscripten for ARM Linux/],
])("on %o the build ends with advice", (system, advice) => {
  const script = `
    for (const [key, value] of Object.entries(${JSON.stringify(system)})) Object.defineProperty(process, key, { value });
    (await import("./scripts/lib/environments.js")).environment("compiler");`;
  const { status, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
    encoding: "utf8",
    env: { LINEAR_FACTORS_CACHE: "build/no-such-cache" },
  });
  expect(stderr).toMatch(advice);
  expect(status).toBe(1);
});
