export function keepLargest(outputs, k) {
  return outputs.map((value, j) => (j < k ? value : 0));
}

console.log(keepLargest([0.2, 3, -4, 1.5, 0.7], 2));
