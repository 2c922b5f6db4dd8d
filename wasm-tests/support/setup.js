// Runs before each test file: loads the build under test, and makes a stray warning a failure.
import { init } from "linear-factors";
import "linear-factors/audio";
import "linear-factors/autoencoders";
import "linear-factors/image";
import { afterEach, beforeEach, expect, vi } from "vitest";

const { build } = await init();
const wanted = process.env.LINEAR_FACTORS_EXPECTED_BUILD;
if (wanted && build !== wanted) throw new Error(`The ${build} build loaded, not ${wanted}.`);

let warn;
beforeEach(() => {
  warn = vi.spyOn(console, "warn").mockImplementation(() => {});
});
afterEach(() => {
  const stray = [...warn.mock.calls];
  warn.mockRestore();
  expect(stray).toEqual([]);
});
