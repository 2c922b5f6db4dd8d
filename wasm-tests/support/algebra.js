// The shared algebra, and assertions on numbers.
import { expect } from "vitest";
import { rowsOf } from "../../support/algebra.js";

export * from "../../support/algebra.js";

const flat = (value) =>
  typeof value === "number"
    ? [value]
    : value.rows === undefined || !value.data
      ? Array.from(rowsOf(value)).flatMap((part) => flat(part))
      : Array.from(value.data);

/** The largest difference must be at most `tolerance`, times each expected value if `relative`. */
export function expectClose(actual, expected, tolerance, { relative = false } = {}) {
  const [ours, theirs] = [flat(actual), flat(expected)];
  expect(ours.length, "the number of values").toBe(theirs.length);
  const errors = ours.map(
    (value, i) => Math.abs(value - theirs[i]) / (relative ? Math.abs(theirs[i]) : 1),
  );
  expect(
    errors.reduce((a, b) => Math.max(a, b), 0),
    "the largest error",
  ).toBeLessThanOrEqual(tolerance);
}

export const expectRelative = (actual, expected, tolerance) =>
  expectClose(actual, expected, tolerance, { relative: true });

export function expectFinite(value) {
  expect(flat(value).every(Number.isFinite), "all values are finite").toBe(true);
}

export function expectRising(trace, slack = 0) {
  expect(trace.length).toBeGreaterThan(1);
  expect(Array.from(trace).filter((value, i) => i > 0 && value < trace[i - 1] - slack)).toEqual([]);
}
