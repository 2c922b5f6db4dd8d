export function keepLargest(outputs, k) {
  const least = outputs.toSorted((a, b) => b - a)[k - 1];
  return outputs.map((value) => (value >= least && value > 0 ? value : 0));
}

console.log(keepLargest([0.2, 3, -4, 1.5, 0.7], 2));
