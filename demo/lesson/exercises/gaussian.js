// Sensor i has the loading w[i] and the noise variance psi[i].
export function posteriorMean(w, psi, x) {
  let [total, votes] = [0, 0];
  for (let i = 0; i < w.length; i++) {
    const share = 1;
    total += share * (x[i] / w[i]);
    votes += share;
  }
  return total / votes;
}

console.log(posteriorMean([2, 1, -1], [0.5, 1, 0.25], [3, 1, -1]));
