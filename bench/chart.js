/** An SVG of each job's speed relative to its peer's, on a logarithmic axis. */
export function ratioChart(rows) {
  const [left, width, step, top] = [470, 860, 22, 30];
  const x = (ratio) => (left + ((Math.log10(ratio) + 1) / 3.5) * (width - left - 40)).toFixed(1);
  const height = top + rows.length * step + 26;
  const text = (at, y, words, more = "") => `<text x="${at}" y="${y}" ${more}>${words}</text>`;
  const axis = [0.1, 1, 10, 100].map(
    (ratio) =>
      `<path d="M${x(ratio)} ${top - 8}V${height - 26}" stroke="${ratio === 1 ? "#333" : "#ddd"}"/>` +
      text(x(ratio), top - 14, `${ratio}×`, 'text-anchor="middle"'),
  );
  const bars = rows.map(({ title, peer, ratio, isEqual }, i) => {
    const y = top + i * step;
    const label = `${title.replace(/ \(.*/, "")} · ${peer.split(" ")[0].replace(/.*\//, "")}`;
    return [
      text(left - 10, y + 11, label, 'text-anchor="end"'),
      `<path d="M${x(1)} ${y + 7}H${x(ratio)}" stroke="${ratio >= 1 ? "#2a6fb0" : "#c8552d"}" stroke-width="13"/>`,
      text(
        Number(x(Math.max(ratio, 1))) + 6,
        y + 11,
        `${ratio.toPrecision(ratio < 100 ? 2 : 3)}×${isEqual ? "" : ", at lower quality"}`,
      ),
    ].join("");
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12" fill="#222">`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    ...axis,
    ...bars,
    text(width - 10, height - 8, "The peer's time over ours.", 'text-anchor="end"'),
    "</svg>\n",
  ].join("\n");
}
