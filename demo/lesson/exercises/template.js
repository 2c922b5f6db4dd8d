export function decode(W, h, b) {
  return W.map((row, i) => row[0] * h[0] + b[i]);
}

const W = [
  [2, 0],
  [1, 1],
  [-1, 3],
];
console.log(decode(W, [1, 2], [10, 20, 30]));
