// What the lesson's text says of its figures.
import { init } from "linear-factors";
import { beforeAll, describe, expect, test } from "vitest";
import { contest, MODELS } from "../../../demo/lesson/experiments/side-by-side.ts";

beforeAll(() => init());

describe.each([1, 2])("six models side by side, with seed %i", (seed) => {
  async function scores(kind) {
    const { found } = await contest(kind, seed);
    const [pca, ppca, factors, ica, sfa, sparse] = found;
    expect(found).toHaveLength(Object.keys(MODELS).length);
    return { pca, ppca, factors, ica, sfa, sparse };
  }

  test("on spiky sources, the Gaussian models find only the plane, and SFA not even that", async () => {
    const { pca, ppca, factors, ica, sfa, sparse } = await scores("spiky");
    for (const { axes, plane } of [pca, ppca, factors]) {
      expect(plane).toBeGreaterThan(0.95);
      expect(Math.abs(axes - 0.65)).toBeLessThan(0.065);
    }
    expect(Math.min(ica.axes, sparse.axes)).toBeGreaterThan(0.95);
    expect(sfa.plane).toBeLessThan(0.5);
  });

  test("on uniform sources, sparse coding has the worst axes in the right plane", async () => {
    const { ica, sparse } = await scores("flat");
    expect(ica.axes).toBeGreaterThan(0.95);
    expect(sparse.axes / sparse.plane).toBeCloseTo(0.5, 1);
  });

  test("SFA wins on slow sources, and only two models discount the bad sensors", async () => {
    expect((await scores("slow")).sfa.axes).toBeGreaterThan(0.95);
    const { pca, ppca, factors, ica, sparse } = await scores("noisy");
    expect(Math.max(pca.plane, ppca.plane, sparse.plane)).toBeLessThan(0.3);
    expect(Math.min(factors.plane, ica.plane)).toBeGreaterThan(0.95);
  });
});
