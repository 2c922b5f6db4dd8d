// A correlation matrix does not say where raw answers lie, or how widely. What comes of one can
// only serve rows that are standardized already, and must not take raw ones for those.
import { LinearFactorsError } from "../errors.js";
import type { Table } from "./table.js";

const MOST_ROWS = 1000;

/** Refuses rows that plainly do not have about this mean and these deviations. */
export function refuseRawRows(data: Table, mean: Float64Array, deviations: Float64Array): void {
  const rows = Math.min(data.rows, MOST_ROWS);
  const values = new Float64Array(rows * data.cols);
  if (!data.packInto(values)) throw data.failure;
  const scores = values
    .map((value, i) => (value - mean[i % data.cols]) / deviations[i % data.cols])
    .filter(Number.isFinite);

  // One row may be extreme throughout, but the more rows there are, the less all of them can be.
  const slack = 1 / Math.sqrt(rows);
  const far = scores.filter((score) => Math.abs(score) > 1.2 + 3 * slack);
  const average = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const areRatings =
    scores.every((score) => score >= 0) &&
    (rows >= 10 || values.every((value) => !(value % 1))) &&
    average > 0.2 + 1.8 * slack;
  if (2 * far.length <= scores.length && !areRatings) return;
  throw new LinearFactorsError(
    "option",
    "These rows look raw, but the matrix given to Moments.fromCovariance came without the " +
      "columns' means or standard deviations. Give them, as in Moments.fromCovariance(matrix, " +
      "{ nSamples, mean, standardDeviations }), and fit again. Or standardize the rows first.",
  );
}
