// Brings what an earlier release saved up to the present format. Nothing here has been checked yet,
// so whatever is misshapen passes through, for the checks to name.
import { isObject } from "../data/arrays.js";

type Values = Record<string, unknown>;

const number = (value: unknown): number => (typeof value === "number" ? value : NaN);
const numbers = (value: unknown): number[] => (Array.isArray(value) ? value.map(number) : []);
const entries = (matrix: unknown): number[] => numbers(isObject(matrix) && matrix.data);
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const sumOfSquares = (values: number[]): number => sum(values.map((value) => value ** 2));

/** The sum of the columns' variances, for the types that can come of a correlation matrix. */
function totalVariance(saved: Values, d: number): number {
  const scales = sumOfSquares(numbers(saved.scale));
  switch (saved.type) {
    case "Moments":
      return sum(entries(saved.covariance).filter((_, i) => i % (d + 1) === 0));
    case "PCA":
      return (
        (sum(numbers(saved.explainedVariance)) / sum(numbers(saved.explainedVarianceRatio))) *
        (scales / d)
      );
    case "PPCA":
      return sumOfSquares(entries(saved.loadings)) + number(saved.noiseVariance) * scales;
    case "FactorAnalysis": {
      const shares = numbers(saved.uniquenesses);
      return sum(numbers(saved.noiseVariance).map((variance, j) => variance / shares[j]));
    }
    default:
      return NaN;
  }
}

function fromVersion1(saved: Values): Values {
  const migrated = { ...saved };
  const mean = numbers(saved.mean);
  const d = mean.length;
  // Its SRMR was a mean over the d (d − 1) / 2 pairs, without the d zeros on the diagonal.
  const { fitIndices } = saved;
  if (isObject(fitIndices) && typeof fitIndices.srmr === "number" && d > 0) {
    migrated.fitIndices = { ...fitIndices, srmr: fitIndices.srmr * Math.sqrt((d - 1) / (d + 1)) };
  }
  // It did not mark what came of a bare correlation matrix: means of exactly 0, and variances of 1.
  const rows = number(saved.nSamples ?? saved.count);
  const isStandard = Math.abs(totalVariance(saved, d) / d - 1) < 0.01 + 1 / rows;
  if (rows > 0 && isStandard && mean.every((value) => value === 0)) {
    migrated.assumedDeviations = mean.map(() => 1);
  }
  // ICA had no shares. They follow from the loadings only if those span all the columns.
  const loadings = entries(saved.loadings);
  if (saved.type === "ICA" && rows > 0 && loadings.length === d * d) {
    migrated.explainedVarianceRatio = mean.map(
      (_, k) => sumOfSquares(loadings.filter((_, i) => i % d === k)) / sumOfSquares(loadings),
    );
  }
  return migrated;
}

/** Entry i takes version i + 1 to the next. */
export const MIGRATIONS = [fromVersion1];
