// What a column of numbers looks like. NaN is skipped.

export function variance(values: Float64Array): number {
  let [n, mean, squares] = [0, 0, 0];
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    const step = value - mean;
    mean += step / ++n;
    squares += step * (value - mean);
  }
  return squares / Math.max(1, n - 1);
}

export function isConstant(values: Float64Array): boolean {
  const first = values.find((value) => !Number.isNaN(value));
  return values.every((value) => value === first || Number.isNaN(value));
}

/** 0, 1, 2… as row numbers go. A packet counter may also start again from 0. */
export function isCounter(values: Float64Array): boolean {
  const steps = values.filter((value, i) => value - values[i - 1] === 1).length;
  return values.length > 3 && steps > 0.95 * (values.length - 1);
}
