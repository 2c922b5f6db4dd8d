// Simulated documents, as sparse rows.
import { SparseMatrix } from "linear-factors";
import { generator } from "./generator.js";

/**
 * Each row has about `words` words: half from a vocabulary that follows Zipf's law, and half from
 * two of the `topics`, each of which ranks that vocabulary in its own way. With `unitRows`, the
 * counts are weighted by rarity and the rows have length 1, as in TF-IDF.
 */
export function termCounts({
  rows,
  cols,
  words,
  topics = 30,
  unitRows = false,
  seed = 1,
  Storage = Float64Array,
}) {
  const { uniform, below, normal } = generator(seed);
  const [i, j] = [[], []];
  for (let row = 0; row < rows; row++) {
    const own = [below(topics), below(topics)];
    for (let left = words * Math.exp(0.5 * normal() - 0.125); left > 0; left--) {
      const rank = Math.floor((cols + 1) ** uniform()) - 1;
      const start = uniform() < 0.5 ? 0 : Math.floor((cols * (own[below(2)] + 1)) / (topics + 1));
      i.push(row);
      j.push((start + rank) % cols);
    }
  }
  const counts = SparseMatrix.fromTriplets({
    rows,
    cols,
    i,
    j,
    values: new Storage(i.length).fill(1),
  });
  if (!unitRows) return counts;
  const { values, indices, rowOffsets } = counts;
  const uses = new Float64Array(cols);
  for (const column of indices) uses[column]++;
  values.forEach((count, at) => (values[at] = count * (1 + Math.log(rows / uses[indices[at]]))));
  for (let row = 0; row < rows; row++) {
    const own = values.subarray(rowOffsets[row], rowOffsets[row + 1]);
    const length = Math.sqrt(own.reduce((sum, value) => sum + value ** 2, 0));
    own.forEach((value, at) => (own[at] = value / length));
  }
  return counts;
}
