// The eigenvalues come in falling order.
export function fewestComponents(eigenvalues, greatestError) {
  let k = eigenvalues.length;
  let error = 0;
  while (k > 0 && (error += eigenvalues[k - 1]) <= greatestError) k--;
  return k;
}

console.log(fewestComponents([6, 3, 0.75, 0.5], 1));
