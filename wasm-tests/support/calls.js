// Expectations on errors and warnings, and the models as a list.
import * as library from "linear-factors";
import * as autoencoders from "linear-factors/autoencoders";
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { readCsv, samplePath } from "../../support/files.js";

export const MODELS = Object.keys(library).filter((name) => library[name].declared);
/** The models of every entry point, by name. */
export const CLASSES = Object.fromEntries(
  Object.entries({ ...library, ...autoencoders }).filter(([, exported]) => exported.declared),
);
/** Options that keep a fit short, for tests that do not judge its quality. */
export const brief = (name) =>
  CLASSES[name].declared.operations.fit.options.epochs ? { epochs: 3 } : {};
/** The data, with no negative entry if the model takes none. */
export const suited = (name, x) =>
  name === "NMF" ? new library.Matrix({ ...x, data: x.data.map(Math.abs) }) : x;
export const quiet = { onWarning() {} };
export const warningCodes = ({ report }) => report.warnings.map(({ code }) => code);

/** The two ways to make a call, for `describe.each`. */
export const MODES = [
  { mode: "sync", call: async (owner, name, ...args) => owner[name](...args) },
  { mode: "async", call: (owner, name, ...args) => owner[`${name}Async`](...args) },
];

function expectOurs(error, code, message) {
  expect(error).toBeInstanceOf(library.LinearFactorsError);
  expect(error.message).toMatch(message);
  expect(error.code).toBe(code);
}

export function errorOf(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

export const expectError = (action, code, message) => expectOurs(errorOf(action), code, message);

export async function expectRejection(promise, code, message) {
  expectOurs(
    await promise.then(
      () => undefined,
      (error) => error,
    ),
    code,
    message,
  );
}

export const fixture = (name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/${name}.json`, import.meta.url), "utf8"));
export const iris = () => readCsv(samplePath("iris.csv"), (_, j) => j < 4);
export const wine = () => readCsv(samplePath("wine.csv"), (_, j) => j < 13);
export const digits = () => readCsv(samplePath("digits.csv"), (_, j) => j < 64);
