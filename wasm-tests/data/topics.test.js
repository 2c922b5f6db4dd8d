// NMF on real text: the paragraphs of three pages of the manual.
import { NMF, SparseMatrix } from "linear-factors";
import { expect, test } from "vitest";
import { tfIdf } from "../../support/topics.js";
import { readPage } from "../node/docs/pages.js";

const PAGES = ["image.md", "audio.md", "factor-analysis.md"];

const paragraphs = PAGES.flatMap((page) =>
  readPage(`docs/${page}`)
    .replace(/```[^]*?```/g, "")
    .split("\n")
    .map((line) => ({ page, words: line.toLowerCase().match(/[a-z]{5,}/g) ?? [] }))
    .filter(({ words }) => words.length >= 8),
);
const featureNames = [...new Set(paragraphs.flatMap(({ words }) => words))];
const counts = SparseMatrix.from(
  paragraphs.map(({ words }) =>
    featureNames.map((name) => words.filter((word) => word === name).length),
  ),
  { featureNames },
);

test.each([
  ["squared", tfIdf(counts)],
  ["poisson", counts],
])("with the %s loss, most paragraphs of a topic come from one page", (loss, x) => {
  const weights = NMF.fit(x, { nComponents: 6, loss }).transform(x).toArray();
  const topics = weights.map((row) => row.indexOf(Math.max(...row)));
  const largestGroup = (chosen) =>
    Math.max(...PAGES.map((page) => chosen.filter((one) => one.page === page).length));
  const agreeing = [0, 1, 2, 3, 4, 5].map((topic) =>
    largestGroup(paragraphs.filter((_, i) => topics[i] === topic)),
  );
  const purity = agreeing.reduce((a, b) => a + b) / paragraphs.length;
  expect(purity).toBeGreaterThan(largestGroup(paragraphs) / paragraphs.length + 0.15);
});
