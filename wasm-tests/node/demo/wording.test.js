import { LinearFactorsError, Matrix, PCA, PPCA } from "linear-factors";
import { separate } from "linear-factors/audio";
import { expect, test } from "vitest";
import { errorOf, iris } from "../../support/calls.js";
import { forVisitors } from "../../../demo/kit/wording.ts";

const wordsOf = (action) => forVisitors(errorOf(action));

test("an option is put in words", () => {
  expect(wordsOf(() => PPCA.fit(iris(), { nComponents: 25 }))).toMatch(
    /^The number of components is 25, but 4 columns allow at most 3/,
  );
});

test("channels are counted from 1", () => {
  const sound = Float32Array.from({ length: 8000 }, (_, t) => Math.sin(t * t));
  expect(wordsOf(() => separate([sound, sound], { sampleRate: 8000 }))).toMatch(
    /^Channels 1 and 2 are the same signal/,
  );
});

test("advice for programs goes, and a visitor's own names stay as they are", () => {
  const name = "row 1. nComponents";
  const rows = Matrix.fromRecords([{ [name]: 1 }, { [name]: null }, { [name]: 3 }]);
  const words = wordsOf(() => PCA.fit(rows));
  expect(words).toMatch(`Row 2, column "${name}" is missing, and`);
  expect(words).not.toMatch(/FactorAnalysis\.|undefined/);
  const warning = { code: "heywood", message: "It fell to 0.005. Pass Matrix.from(it). Try less." };
  expect(forVisitors(warning)).toBe("It fell to 0.005. Try less.");
});

test.each([
  [new TypeError("Failed to fetch"), "Check your connection"],
  [new TypeError("error loading dynamically imported module: a.js"), "Check your connection"],
  [
    new LinearFactorsError("not-initialized", "Pass it in init({ wasm })."),
    "Check your connection",
  ],
  [new RangeError("Array buffer allocation failed"), "ran out of memory"],
  [new Error("“out of memory.wav” has nothing in row 1."), "has nothing in row 1."],
  [{ message: "Channel 1 was left out." }, "Channel 1 was left out."],
])("%s is worded with “%s”", (problem, words) => {
  expect(forVisitors(problem)).toContain(words);
});
