import { expect, onTestFinished, test, vi } from "vitest";
import { derivedName } from "../../../demo/kit/files.ts";
import { inSlices } from "../../../demo/kit/slices.ts";

test("sliced work covers its range while timers stand still, as they do in a hidden tab", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const slices = [];
  await inSlices(10, 4, (start, end) => slices.push(`${start} to ${end}`));
  expect(slices).toEqual(["0 to 4", "4 to 8", "8 to 10"]);
});

test.each([
  ["it's (mine).v2.csv", "it-s-mine-v2-scores.csv"],
  ["हिन्दी.csv", "हिन्दी-scores.csv"],
  [".csv", "scores.csv"],
])("a download made from “%s” is named “%s”", (given, derived) => {
  expect(derivedName(given, "scores.csv")).toBe(derived);
});
