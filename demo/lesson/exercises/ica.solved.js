const mean = (values) => values.reduce((a, b) => a + b) / values.length;

export function excessKurtosis(signal) {
  const centre = mean(signal);
  const moment = (power) => mean(signal.map((y) => (y - centre) ** power));
  return moment(4) / moment(2) ** 2 - 3;
}

console.log(excessKurtosis([-1, 1, -1, 1]));
console.log(excessKurtosis([0, 10, 0, 10]));
