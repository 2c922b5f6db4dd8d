/** Draws a straight line across each run of NaN, and a level one at either end. */
export function bridgeGaps(values: Float64Array): Float64Array {
  if (!values.some(Number.isNaN)) return values;
  const bridged = values.slice();
  let before = -1;
  for (let after = 0; after <= values.length; after++) {
    if (Number.isNaN(values[after])) continue;
    const [from, to] = [values[before] ?? values[after], values[after] ?? values[before]];
    for (let i = before + 1; i < after; i++) {
      bridged[i] = from + ((to - from) * (i - before)) / (after - before);
    }
    before = after;
  }
  return bridged;
}
