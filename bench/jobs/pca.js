// PCA of sparse rows, and of rows of which some are wild.
import { PCA } from "linear-factors";
import { sum, times, transpose } from "../../support/algebra.js";
import { generator, mapEntries, planted } from "../../support/random.js";
import { termCounts } from "../../support/term-counts.js";
import { python } from "../peers/native.js";
import { worstError } from "./gaussian.js";

const asRow = (values) => ({ data: Float64Array.from(values), rows: 1, cols: values.length });

export const pcaJobs = [
  {
    title: "PCA, sparse 10,000 × 20,000, 2.3 million nonzeros, k = 50",
    target: 2,
    measure: "eigenvalue error",
    prepare() {
      const x = termCounts({ rows: 10_000, cols: 20_000, words: 290, unitRows: true });
      const [values, indices, offsets] = [x.values, x.indices, x.rowOffsets].map(asRow);
      const peer = python("sparse_pca", { values, indices, offsets, cols: x.cols, count: 50 });
      return {
        ours: () => ({ variances: { data: PCA.fit(x, { nComponents: 50 }).explainedVariance } }),
        peer: () => peer,
        quality: ({ variances }) => worstError(variances.data, peer.result.variances.data),
        suffices: (ours) => ours <= 1e-6,
      };
    },
  },
  {
    title: "Robust PCA, 2,000 × 30, k = 5, a fifth of the rows wild",
    target: 10,
    measure: "share of the clean span lost",
    prepare() {
      const { normal } = generator(2);
      const clean = planted({ n: 2000, d: 30, k: 5, noise: 1 }).x;
      const x = mapEntries(
        clean,
        (value, i, j) => value + (i % 5 ? 0 : (j % 2 ? 6 : -6) + normal()),
      );
      const truth = PCA.fit(
        clean.toArray().filter((_, i) => i % 5),
        { nComponents: 5 },
      ).loadings;
      const lost = (loadings) =>
        1 -
        sum(
          times(transpose(truth), loadings)
            .flat()
            .map((cosine) => cosine ** 2),
        ) /
          5;
      return {
        ours: () => PCA.fit(x, { nComponents: 5, robust: true }),
        peer: () => python("robust_pca", { x, count: 5 }),
        quality: ({ loadings }) => lost(loadings),
        suffices: (ours, theirs) => ours <= theirs,
      };
    },
  },
];
