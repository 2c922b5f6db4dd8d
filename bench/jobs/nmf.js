// NMF. gaussian.js describes the form of a job.
import { Matrix, NMF, SparseMatrix } from "linear-factors";
import { readCsv, samplePath } from "../../support/files.js";
import { plantedCorpus, tfIdf } from "../../support/topics.js";
import { python, r } from "../peers/native.js";

/** A row of three numbers for each nonzero: its row, its column and its value. */
function triplets({ rows, values, indices, rowOffsets }) {
  const data = new Float64Array(3 * values.length);
  for (let i = 0; i < rows; i++) {
    for (let at = rowOffsets[i]; at < rowOffsets[i + 1]; at++)
      data.set([i, indices[at], values[at]], 3 * at);
  }
  return new Matrix({ data, rows: values.length, cols: 3 });
}

const asTriplets = (x) => ({ x: triplets(SparseMatrix.from(x)), shape: [x.rows, x.cols] });
const scikitLearn = (x, count) => python("nmf", { ...(x.values ? asTriplets(x) : { x }), count });
const rcppMl = (x, count) => r("nmf", { x: asTriplets(x).x, rows: x.rows, cols: x.cols, count });

const nmfJob = (title, make, count, peer, target) => ({
  title: `NMF, ${title}, k = ${count}${peer === rcppMl ? ", against R" : ""}`,
  target,
  measure: "squared loss",
  prepare() {
    const x = make();
    return {
      ours: () => NMF.fit(x, { nComponents: count }),
      peer: () => peer(x, count),
      quality: ({ loadings }) => NMF.fromParameters({ loadings }).objective(x),
      suffices: (ours, theirs) => ours <= theirs * (1 + 1e-6),
    };
  },
});

const text = () =>
  tfIdf(plantedCorpus({ documents: 10_000, words: 20_000, topics: 50, length: 270 }).x);
const digits = () => readCsv(samplePath("digits.csv"), (_, j) => j < 64);

export const nmfJobs = [
  nmfJob("sparse 10,000 × 20,000", text, 20, scikitLearn, 5),
  nmfJob("sparse 10,000 × 20,000", text, 20, rcppMl),
  nmfJob("the digits", digits, 16, scikitLearn, 3),
  nmfJob("the digits", digits, 16, rcppMl),
];
