/** The first call's time, the best of several, and the last result. Runs in browsers too. */
export async function time(action, { budgetMs = 1500, mostRuns = 25, leastRuns = 2 } = {}) {
  const times = [];
  let result;
  for (
    let spent = 0;
    times.length < leastRuns || (spent < budgetMs && times.length < mostRuns);
    spent += times.at(-1)
  ) {
    const start = performance.now();
    result = action();
    if (result instanceof Promise) result = await result;
    times.push(performance.now() - start);
  }
  return { coldMs: times[0], ms: Math.min(...times), result };
}

export function formatMs(ms) {
  if (ms >= 1000) return `${(ms / 1000).toPrecision(3)} s`;
  return ms >= 0.1 ? `${ms.toPrecision(3)} ms` : `${Number((ms * 1000).toPrecision(2))} µs`;
}

export const markdownTable = (header, rows) =>
  [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
