// c is the dot product of x with one atom.
export function coefficient(c, lambda) {
  return c / (1 + lambda);
}

console.log([3, -0.4, 1.5].map((c) => coefficient(c, 1)));
