// Answers on a scale: bfi where the real data is at hand, and else a simulation of its shape.
import { FactorAnalysis, Matrix, polychoric } from "linear-factors";
import { mean } from "../../support/algebra.js";
import { dataPath, readCsv } from "../../support/files.js";
import { asAnswers, plantedScales } from "../../support/questionnaires.js";
import { withGaps } from "../../support/random.js";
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
    measure: "mean width of the intervals",
    prepare() {
      const x = answers();
      const options = { nComponents: 5, method: "minres", rotation: "oblimin", resamples: 100 };
      return {
        ours: () => FactorAnalysis.fit(x, options).loadingIntervals,
        peer: () => r("bootstrap", { x, count: 5 }),
        quality: ({ lower, upper }) => mean(upper.data) - mean(lower.data),
        suffices: (ours, theirs) => Math.abs(ours / theirs - 1) < 0.1,
      };
    },
  },
];
