export function decode(W, h, b) {
  const times = (row) => row.reduce((sum, w, j) => sum + w * h[j], 0);
  return W.map((row, i) => times(row) + b[i]);
}

const W = [
  [2, 0],
  [1, 1],
  [-1, 3],
];
console.log(decode(W, [1, 2], [10, 20, 30]));
