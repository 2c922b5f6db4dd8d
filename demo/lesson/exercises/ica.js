const mean = (values) => values.reduce((a, b) => a + b) / values.length;

export function excessKurtosis(signal) {
  return mean(signal.map((y) => y ** 4)) - 3;
}

console.log(excessKurtosis([-1, 1, -1, 1]));
console.log(excessKurtosis([0, 10, 0, 10]));
