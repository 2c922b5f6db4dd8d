// Three features, two factors.
export const loadings = [
  [2, 0],
  [1, 1],
  [0, 2],
];

const dot = (u, v) => u[0] * v[0] + u[1] * v[1];
console.log(loadings.map((u) => loadings.map((v) => dot(u, v))));
