// c is the dot product of x with one atom.
export function coefficient(c, lambda) {
  return Math.sign(c) * Math.max(Math.abs(c) - lambda, 0);
}

console.log([3, -0.4, 1.5].map((c) => coefficient(c, 1)));
