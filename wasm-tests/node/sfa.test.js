import fc from "fast-check";
import { SFA } from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, fixture, quiet, warningCodes } from "../support/calls.js";
import { generator, table } from "../../support/random.js";

const { x, slowness } = fixture("peers/python").sfa;
const meanSquaredStep = (values) =>
  la.mean(values.slice(1).map((value, t) => (value - values[t]) ** 2));

describe("SFA", () => {
  test("has the slowness of SciPy's generalized eigenproblem", () => {
    la.expectRelative(SFA.fit(x).slowness, slowness, 1e-10);
  });

  test.each([{}, { degree: 2 }, { lags: 2 }, { degree: 2, lags: 1 }])(
    "with %o gives white features whose mean squared step is their slowness",
    (options) => {
      const model = SFA.fit(x, { nComponents: 3, ...options });
      const features = model.transform(x);
      expect(features.rows).toBe(200 - (options.lags ?? 0));
      la.expectClose(la.transpose(features).map(la.mean), [0, 0, 0], 1e-10);
      la.expectClose(la.covarianceOf(features), la.identity(3), 1e-9);
      la.expectRelative(la.transpose(features).map(meanSquaredStep), model.slowness, 1e-8);
    },
  );

  test("recovers sin t from sin t + cos² 11t and cos 11t, however far from zero", () => {
    const times = Array.from({ length: 3000 }, (_, i) => (2 * Math.PI * i) / 3000);
    for (const offset of [0, 1e6]) {
      const signal = times.map((t) => [
        offset + Math.sin(t) + Math.cos(11 * t) ** 2,
        offset + Math.cos(11 * t),
      ]);
      const found = (degree) => SFA.fit(signal, { degree, nComponents: 1 }).transform(signal).data;
      expect(Math.abs(la.correlation(found(2), times.map(Math.sin)))).toBeGreaterThan(0.9999);
      expect(Math.abs(la.correlation(found(1), times.map(Math.sin)))).toBeLessThan(0.95);
    }
  });

  test("averages noise away with lags", () => {
    const { normal } = generator(1);
    const slow = Array.from({ length: 4000 }, (_, t) => Math.sin(t / 100));
    const noisy = slow.map((value) => [value + normal()]);
    const feature = SFA.fit(noisy, { lags: 20, nComponents: 1 }).transform(noisy).data;
    expect(la.correlation(feature, slow.slice(20))).toBeGreaterThan(0.93);
  });

  test.each([0, 2])("with %i lags takes no step across a seam", (lags) => {
    const [first, second] = [
      x.slice(0, 70),
      x.slice(70).map((row) => row.map((value) => value + 50)),
    ];
    const forwards = SFA.fit([...first, ...second], { lags, sequenceLengths: [70, 130] });
    const backwards = SFA.fit([...second, ...first], { lags, sequenceLengths: [130, 70] });
    la.expectRelative(forwards.slowness, backwards.slowness, 1e-7);
    const together = forwards.transform([...first, ...second], { sequenceLengths: [70, 130] });
    la.expectClose(together, [forwards.transform(first), forwards.transform(second)], 1e-9);
    expectError(() => SFA.fit(x, { sequenceLengths: [70, 70] }), "shape", /140.*200 rows/);
  });

  test("counts each row and each step once, however the sequences are cut", () => {
    const lengths = fc.array(
      fc.oneof(fc.nat(3), fc.nat(500)).map((n) => n + 1),
      { maxLength: 8 },
    );
    const property = fc.property(lengths, fc.nat(), (more, seed) => {
      const sequenceLengths = [...more, 9];
      const { normal } = generator(seed);
      const sequences = sequenceLengths.map((length) => table(length, 2, normal));
      const model = SFA.fit(sequences.flat(), { sequenceLengths });
      const features = sequences.map((rows) => model.transform(rows).toArray());
      const steps = features.flatMap((rows) => la.plus(rows.slice(1), rows, -1));
      la.expectClose(la.covarianceOf(features.flat()), la.identity(2), 1e-10);
      la.expectRelative(
        la.transpose(steps).map((step) => la.dot(step, step) / step.length),
        model.slowness,
        1e-10,
      );
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("handles the redundant squares of a two-valued input by rank", () => {
    const rows = table(200, 2, (t, j) => (j === 0 ? x[t][0] : Number(x[t][1] > 0)));
    const model = SFA.fit(rows, { degree: 2, ...quiet });
    expect([model.nComponents, ...warningCodes(model)]).toEqual([4, "rank-deficient"]);
  });

  test("decodes its features back to the rows", () => {
    const model = SFA.fit(x);
    la.expectClose(model.inverseTransform(model.transform(x)), x, 1e-10);
  });
});
