// Answers on a scale: bfi where the real data is at hand, and else a simulation of its shape.
import { FactorAnalysis, Matrix, polychoric } from "linear-factors";
import { mean } from "../../support/algebra.js";
import { dataPath, readCsv } from "../../support/files.js";
import { asAnswers, plantedScales } from "../../support/questionnaires.js";
import { generator, withGaps } from "../../support/random.js";
import { hasRealData } from "../inputs.js";
import { r } from "../peers/native.js";

const planted = () => plantedScales([5, 5, 5, 5, 5], (_, j) => 0.75 - 0.05 * (j % 5));
const name = hasRealData ? "bfi" : "simulated answers";

const answers = () =>
  hasRealData
    ? readCsv(dataPath("tables", "bfi.csv"))
    : withGaps(asAnswers(planted().truth.sample(2800)), 0.006);
const completeRows = () =>
  Matrix.from(
    answers()
      .toArray()
      .filter((row) => !row.some(Number.isNaN)),
  );

/** The mean width of 95% intervals, by fits from scratch to resamples of the rows. */
function widthOfWholeRefits(x, options) {
  const model = FactorAnalysis.fit(x, options);
  const { below } = generator(1);
  const refits = Array.from({ length: 100 }, () => {
    const rows = Array.from({ length: x.rows }, () => x.row(below(x.rows)));
    return FactorAnalysis.fit(rows, options).alignTo(model).standardizedLoadings.data;
  });
  const spreads = model.standardizedLoadings.data.map((loading, i) =>
    Math.sqrt(mean(refits.map((refit) => (refit[i] - loading) ** 2))),
  );
  return 2 * 1.96 * mean(spreads);
}

export const questionnaireJobs = [
  {
    title: `Polychoric matrix of ${name}, complete rows`,
    target: 30,
    measure: "difference from the peer",
    prepare() {
      const x = completeRows();
      const peer = r("polychoric", { x });
      const theirs = peer.result.correlation.data;
      return {
        ours: () => polychoric(x),
        peer: () => peer,
        quality: ({ correlation }) =>
          Math.max(...correlation.data.map((value, i) => Math.abs(value - theirs[i]))),
        suffices: (ours) => ours <= 1e-4,
      };
    },
  },
  {
    title: `Confirmatory fit of ${name}, complete rows, 5 factors`,
    target: 15,
    measure: "chi-square",
    prepare() {
      const x = completeRows();
      const { pattern } = planted();
      return {
        ours: () => ({
          statistic: { data: [FactorAnalysis.fit(x, { pattern }).fitIndices.chiSquare] },
        }),
        peer: () => r("confirmatory", { x, count: 5 }),
        quality: ({ statistic }) => statistic.data[0],
        suffices: (ours, theirs) => ours <= theirs + 1e-6,
      };
    },
  },
  {
    title: `100 bootstrap refits of ${name}, minres and oblimin`,
    target: 20,
    measure: "error of the intervals' width",
    prepare() {
      const x = answers();
      const options = { nComponents: 5, method: "minres", rotation: "oblimin" };
      const width = widthOfWholeRefits(x, options);
      return {
        ours: () => FactorAnalysis.fit(x, { ...options, resamples: 100 }).loadingIntervals,
        peer: () => r("bootstrap", { x, count: 5 }),
        quality: ({ lower, upper }) => Math.abs((mean(upper.data) - mean(lower.data)) / width - 1),
        suffices: (ours, theirs) => ours <= Math.max(theirs, 0.05),
      };
    },
  },
];
