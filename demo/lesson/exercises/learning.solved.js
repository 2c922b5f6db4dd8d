// Three features, two factors.
export const loadings = [
  [1.6, 1.2], // each row is turned by the same angle, here 37°
  [0.2, 1.4],
  [-1.2, 1.6],
];

const dot = (u, v) => u[0] * v[0] + u[1] * v[1];
console.log(loadings.map((u) => loadings.map((v) => dot(u, v))));
