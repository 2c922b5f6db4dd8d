import { SparseCoding } from "linear-factors";
import { fixed, percent } from "../../kit/format.ts";
import { dot, type Numbers } from "../../kit/numbers.ts";
import type { Pen } from "../../kit/pen.ts";
import { PHOTOGRAPHS } from "../../samples/index.ts";
import { list, squaredDistance } from "../parts/numbers.ts";
import { loadPhotograph, PATCH_SIZE, patchAt, randomPatches } from "../parts/patches.ts";
import { EXPECT_WARNINGS } from "../parts/simulate.ts";
import { cell, grey, largestMagnitude, sheet, tile } from "../parts/tiles.ts";
import { slider } from "../runtime/controls.ts";
import { derived, derivedAsync } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { point } from "../runtime/handles.ts";

const ATOM_COUNT = 200;
const [MOST_USED, PER_ROW] = [12, 6];
/** The height of a row of atoms, with room for their coefficients. */
const ROW_HEIGHT = 1.4;

export default async function patchSum(figure: Figure): Promise<void> {
  const photograph = await loadPhotograph(PHOTOGRAPHS.camera);
  const { width, height } = photograph.pixels;
  const dictionary = derivedAsync(figure, "Learning the dictionary…", {}, async (_, job) =>
    SparseCoding.fitAsync(await randomPatches([photograph], 12_000), {
      nComponents: ATOM_COUNT,
      maxIterations: 100,
      ...job,
      ...EXPECT_WARNINGS,
    }),
  );
  const used = slider(figure, "atoms", {
    label: "Atoms",
    min: 1,
    max: MOST_USED,
    step: 1,
    value: 3,
  });

  const plot = figure.plot({
    title: "Choose a patch",
    label: "A photograph of a man with a camera, with the chosen patch marked",
    width: 13,
    ...sheet(width, height),
    // The handle's y grows upwards, so that the arrow keys move it as they should.
    y: { domain: [0, height] },
    draw: (pen) => pen.image(photograph.bitmap),
  });
  const half = PATCH_SIZE / 2;
  const centre = point(figure, plot, "at", {
    label: "Centre of the patch",
    color: "x",
    value: [351, 98],
    step: 4,
    x: [half, width - half],
    y: [half, height - half],
  });
  const patch = derived([centre], () => {
    const [x, y] = centre.value.map(Math.round);
    return patchAt(photograph, [x - half, height - y - half]);
  });

  const coded = derived([centre, used, dictionary], () => {
    const model = dictionary();
    if (!model) return undefined;
    const code = model.transform(patch(), { maxNonzeros: used.value });
    const terms = list(code.values.length, (i) => ({
      weight: code.values[i],
      atom: model.loadings.column(code.indices[i]),
    }));
    terms.sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
    return { terms, rebuilt: model.inverseTransform(code).row(0) };
  });

  function drawPatches(pen: Pen, patches: Record<string, Numbers>): void {
    Object.entries(patches).forEach(([name, values], i) => {
      tile(pen, values, grey(largestMagnitude(patch())), [2 * i, 0], { gap: 0.06, size: 2 });
      pen.text(name, [2 * i + 1, 2.12], { color: "muted" });
    });
  }

  figure.plot({
    title: "The patch [x], and its atoms with their amounts [h]",
    label: "The patch, its approximation, what is left over, and the atoms used",
    width: 15,
    ...sheet(PER_ROW, 2.45 + 2 * ROW_HEIGHT),
    draw(pen) {
      const result = coded();
      if (!result) return;
      const rest = patch().map((value, i) => value - result.rebuilt[i]);
      drawPatches(pen, { patch: patch(), sum: result.rebuilt, "left over": rest });
      for (let i = 0; i < MOST_USED; i++) {
        const [x, row] = cell(i, PER_ROW);
        const y = 2.45 + row * ROW_HEIGHT;
        pen.rect([x + 0.06, y + 0.06], [x + 0.94, y + 0.94], { color: "sunken" });
        const term = result.terms.at(i);
        if (!term) continue;
        // A negative coefficient is shown as a positive one on the atom's negative.
        const atom = term.atom.map((value) => value * Math.sign(term.weight));
        tile(pen, atom, grey(largestMagnitude(atom)), [x, y], { gap: 0.06 });
        pen.text(fixed(Math.abs(term.weight), 0), [x + 0.5, y + 1.14], { color: "h" });
      }
    },
  });

  figure.readout("Atoms used", () => `${coded()?.terms.length ?? "…"} of ${ATOM_COUNT}`);
  figure.readout("Energy explained", () => {
    const rebuilt = coded()?.rebuilt;
    if (!rebuilt) return "…";
    return percent(1 - squaredDistance(patch(), rebuilt) / (dot(patch(), patch()) || 1), 1);
  });
}
