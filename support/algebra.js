// Plain, slow linear algebra on nested arrays: an independent check of the package's results.
import { table } from "./random.js";

export const rowsOf = (matrix) => (matrix.toArray ? matrix.toArray() : matrix);
export const dense = (scores) => scores.toDense?.() ?? scores;
export const sum = (values) => Array.from(values).reduce((a, b) => a + b, 0);
export const mean = (values) => sum(values) / values.length;
export const dot = (a, b) => sum(Array.from(a, (value, i) => value * b[i]));
export const identity = (size) => table(size, size, (i, j) => Number(i === j));
export const diagonal = (values) =>
  table(values.length, values.length, (i, j) => (i === j ? values[i] : 0));

export function transpose(matrix) {
  const rows = rowsOf(matrix);
  return table(rows[0].length, rows.length, (i, j) => rows[j][i]);
}

export const times = (...factors) =>
  factors.map(rowsOf).reduce((a, b) => {
    const columns = transpose(b);
    return a.map((row) => columns.map((column) => dot(row, column)));
  });

export function plus(a, b, weight = 1) {
  const others = rowsOf(b);
  return rowsOf(a).map((row, i) => row.map((value, j) => value + weight * others[i][j]));
}

/** With divisor n − `lost`. */
export function covarianceOf(matrix, lost = 0) {
  const columns = transpose(matrix).map((column) => {
    const centre = mean(column);
    return column.map((value) => value - centre);
  });
  return columns.map((a) => columns.map((b) => dot(a, b) / (a.length - lost)));
}

export function correlation(a, b) {
  const [[aa, ab], [, bb]] = covarianceOf(transpose([Array.from(a), Array.from(b)]));
  return ab / Math.sqrt(aa * bb);
}

/** The columns of `matrix` in the order and with the signs that are nearest to `target`'s. */
export function alignedTo(matrix, target) {
  const columns = transpose(matrix);
  const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  const turn = transpose(target).map((wanted) => {
    const cosines = columns.map((column) => cosine(column, wanted));
    const best = Math.max(...cosines.map(Math.abs));
    return cosines.map((value) => (Math.abs(value) === best ? Math.sign(value) : 0));
  });
  return { aligned: times(matrix, transpose(turn)), turn };
}
