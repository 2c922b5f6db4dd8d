// Simulated documents, as word counts.
import { SparseMatrix } from "linear-factors";
import { generator } from "./random.js";

/** The place at which a rising list first reaches a value. */
function placeOf(rising, value) {
  let [low, high] = [0, rising.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = rising[middle] < value ? [middle + 1, high] : [low, middle];
  }
  return low;
}

function sampler(weights, uniform) {
  let total = 0;
  const rising = Float64Array.from(weights, (weight) => (total += weight));
  return () => placeOf(rising, uniform() * total);
}

/**
 * Word counts. Each topic bends Zipf's law in its own way, and each document mixes a few topics.
 * `topics` holds each one's share for every word.
 */
export function plantedCorpus({ documents, words, topics: count, length, seed = 1 }) {
  const { uniform, normal } = generator(seed);
  const topics = Array.from({ length: count }, () => {
    const weights = Float64Array.from(
      { length: words },
      (_, j) => Math.exp(2 * normal()) / (j + 50),
    );
    const total = weights.reduce((a, b) => a + b);
    return weights.map((weight) => weight / total);
  });
  const drawWord = topics.map((topic) => sampler(topic, uniform));
  const [values, indices, rowOffsets] = [[], [], [0]];
  const counts = new Float64Array(words);
  for (let i = 0; i < documents; i++) {
    const drawTopic = sampler(
      topics.map(() => uniform() ** count),
      uniform,
    );
    const seen = [];
    for (let n = 0; n < length; n++) {
      const word = drawWord[drawTopic()]();
      if (counts[word]++ === 0) seen.push(word);
    }
    for (const word of Int32Array.from(seen).sort()) {
      indices.push(word);
      values.push(counts[word]);
      counts[word] = 0;
    }
    rowOffsets.push(values.length);
  }
  return {
    x: new SparseMatrix({ rows: documents, cols: words, values, indices, rowOffsets }),
    topics,
  };
}

/** As scikit-learn's TfidfTransformer: smoothed inverse frequencies, and rows of length 1. */
export function tfIdf(counts) {
  const { rows, indices, rowOffsets } = counts;
  const frequencies = new Float64Array(counts.cols);
  for (const word of indices) frequencies[word]++;
  const values = counts.values.map(
    (count, at) => count * (1 + Math.log((1 + rows) / (1 + frequencies[indices[at]]))),
  );
  for (let i = 0; i < rows; i++) {
    const row = values.subarray(rowOffsets[i], rowOffsets[i + 1]);
    const length = Math.sqrt(row.reduce((total, value) => total + value * value, 0));
    row.forEach((value, at) => (row[at] = value / length));
  }
  return new SparseMatrix({ ...counts, values });
}
