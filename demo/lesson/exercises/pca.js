// The eigenvalues come in falling order.
export function fewestComponents(eigenvalues, greatestError) {
  let k = eigenvalues.length;
  while (k > 0 && eigenvalues[k - 1] <= greatestError) k--;
  return k;
}

console.log(fewestComponents([6, 3, 0.75, 0.5], 1));
