import type { Column } from "../files/table.ts";
import { checkbox, legend, select, setOptions } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { count, percent, shortened } from "../kit/format.ts";
import { clamp, peak } from "../kit/numbers.ts";
import type { Point } from "../kit/pen.ts";
import { Plot } from "../kit/plot.ts";
import { Random } from "../kit/random.ts";
import type { Analysis } from "./analysis.ts";
import type { Chart, ChartView, Marks } from "./chart.ts";
import { type Dataset, otherColumns } from "./dataset.ts";
import { type Group, groupRows, isLabel } from "./groups.ts";

const MOST_POINTS = 5000;
const MOST_ARROWS = 15;
/** As a share of the longest. Shorter ones only crowd the middle. */
const SHORTEST_ARROW = 0.35;
const LONGEST_NAME = 18;

interface Arrow {
  name: string;
  tip: Point;
}

/** Every row, or a random choice of them in order (Knuth's selection sampling). */
function rowsToDraw(total: number): number[] {
  const random = new Random();
  const rows: number[] = [];
  for (let row = 0; row < total; row++) {
    if (random.uniform() * (total - row) < MOST_POINTS - rows.length) rows.push(row);
  }
  return rows;
}

function padded(values: number[]): [number, number] {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const margin = 0.08 * (high - low) || 1;
  return [low - margin, high + margin];
}

/** Each name goes beyond its arrow's tip, inside the plot, and moves outwards past earlier ones. */
function drawArrows(pen: Marks, arrows: Arrow[]): void {
  const [left, right] = pen.x.range();
  const placed: { x: number; y: number; half: number }[] = [];
  for (const { tip } of arrows) pen.arrow([0, 0], tip, { color: "ink", width: 1.25, alpha: 0.7 });
  for (const { name, tip } of arrows) {
    const text = shortened(name, LONGEST_NAME);
    const half = 3.4 * text.length;
    const angle = Math.atan2(pen.y(tip[1]) - pen.y(0), pen.x(tip[0]) - pen.x(0));
    const wanted = pen.x(tip[0]) + (half + 4) * Math.cos(angle);
    const x = clamp(wanted, left + half, right - half);
    let y = pen.y(tip[1]) + 9 * Math.sin(angle);
    const overlaps = (other: (typeof placed)[number]) =>
      Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 12;
    while (placed.some(overlaps)) y += Math.sin(angle) < 0 ? -2 : 2;
    placed.push({ x, y, half });
    pen.text(text, [pen.x.invert(x), pen.y.invert(y)]);
  }
}

/** The longest loadings on components `i` and `j`, stretched to reach so far. */
function arrowsOf({ dataset, loadings }: Analysis, i: number, j: number, reach: number): Arrow[] {
  const length = ({ tip }: Arrow) => Math.hypot(...tip);
  const longest = dataset.names
    .map((name, c): Arrow => ({ name, tip: [loadings.get(c, i), loadings.get(c, j)] }))
    .sort((a, b) => length(b) - length(a))
    .slice(0, MOST_ARROWS);
  const gain = reach / (length(longest[0]) || 1);
  return longest
    .filter((arrow) => length(arrow) >= SHORTEST_ARROW * length(longest[0]))
    .map(({ name, tip }) => ({ name, tip: [gain * tip[0], gain * tip[1]] }));
}

interface Look {
  /** The components on the axes. Without a second, the rows' numbers go up. */
  axes: number[];
  /** The cases to draw. */
  drawn: number[];
  colour?: Column;
  hasArrows: boolean;
}

function chartOf(analysis: Analysis, look: Look): Chart | undefined {
  const { dataset, scores, names, shares } = analysis;
  if (!scores || !dataset.cases) return undefined;
  const { axes, drawn, colour } = look;
  const [i, j] = axes;
  const { rows } = dataset.cases;
  const pointOf = (c: number): Point => [scores.get(c, i), j < 0 ? rows[c] + 1 : scores.get(c, j)];
  const points = new Map(drawn.map((c) => [rows[c], pointOf(c)]));
  const along = (axis: number, some: number[]) => some.map((row) => points.get(row)?.[axis] ?? 0);
  const all = [...points.keys()];
  const [xs, ys] = [along(0, all), along(1, all)];
  const reach = 0.9 * Math.min(peak(xs), peak(ys));
  const arrows = look.hasArrows && j >= 0 ? arrowsOf(analysis, i, j, reach) : [];
  const groups: Group[] = colour ? groupRows(colour, all) : [{ name: "", color: "x", rows: all }];
  const style = all.length > 1000 ? { radius: 1.6, alpha: 0.5 } : { radius: 2.6, alpha: 0.6 };
  const title = (k: number) =>
    k < 0 ? "Row" : names[k] + (shares ? ` (${percent(shares[k])})` : "");
  const sentences = [
    all.length < scores.rows
      ? `A random ${count(all.length, "row")} are drawn; the download has them all.`
      : "Each point is a row.",
    colour && `The colours show ${colour.name}, which is not analysed.`,
    arrows.length > 0 && "An arrow points the way in which its column grows.",
    arrows.length > 0 &&
      arrows.length < dataset.names.length &&
      `The ${arrows.length} longest are shown.`,
  ];
  return {
    title: "Biplot",
    x: { domain: padded([...xs, ...arrows.map(({ tip }) => 1.3 * tip[0])]), label: title(i) },
    y: { domain: padded([...ys, ...arrows.map(({ tip }) => 1.3 * tip[1])]), label: title(j) },
    key: colour ? groups.map(({ name, color }) => [name, color]) : [],
    caption: sentences.filter(Boolean).join(" "),
    draw(pen) {
      for (const { color, rows } of groups) {
        pen.points(along(0, rows), along(1, rows), { color, ...style });
      }
      drawArrows(pen, arrows);
    },
  };
}

/** The rows' scores on two components, under the columns' loadings. */
export function biplotView(container: HTMLElement, onColour: (name: string) => void): ChartView {
  let current: Analysis | undefined;
  let drawn: number[] = [];
  let chart: Chart | undefined;

  const plot = new Plot({
    label: "Biplot: a point for each row, and an arrow for each column",
    x: { domain: [0, 1] },
    y: { domain: [0, 1] },
    aspect: 1.2,
    draw: (pen) => chart?.draw(pen),
  });
  const [across, up] = ["Across", "Up"].map((label) =>
    select<string>({ label, options: {}, onChange: update }),
  );
  const colour = select<string>({
    label: "Colour by",
    options: {},
    onChange(name) {
      onColour(name);
      update();
    },
  });
  const showArrows = checkbox({ label: "Arrows", value: true, onChange: update });
  const key = el("div");
  const caption = el("figcaption");
  const controls = [across, up, colour, showArrows].map(({ element }) => element);
  container.append(plot.element, key, el("div", { class: "controls" }, ...controls), caption);

  function update(): void {
    if (!current) return;
    const { dataset, names } = current;
    chart = chartOf(current, {
      axes: [across, up].map(({ value }) => names.indexOf(value)),
      drawn,
      colour: otherColumns(dataset).find(({ name }) => name === colour.value),
      hasArrows: showArrows.value,
    });
    container.hidden = !chart;
    if (!chart) return;
    plot.setAxes(chart);
    key.replaceChildren(legend(chart.key));
    key.hidden = chart.key.length === 0;
    caption.textContent = chart.caption;
  }

  /** The colour stays, unless its column is gone or analysed. A new file gets a label, if it has one. */
  function offerColours(dataset: Dataset): void {
    const others = otherColumns(dataset);
    const rows = drawn.map((c) => dataset.cases?.rows[c] ?? c);
    const isNew = dataset.table !== current?.dataset.table;
    const chosen =
      others.find(({ name }) => name === colour.value) ??
      others.find((column) => isNew && isLabel(column, rows));
    const choices = dataset.table.columns.map(({ name }): [string, string] => [name, name]);
    setOptions(colour, [["", "Nothing"], ...choices], chosen?.name ?? "");
  }

  function show(analysis: Analysis): void {
    const { dataset, names } = analysis;
    if (dataset !== current?.dataset) {
      drawn = rowsToDraw(dataset.cases?.rows.length ?? 0);
      offerColours(dataset);
    }
    if (String(names) !== String(current?.names)) {
      const axes = names.map((name): [string, string] => [name, name]);
      setOptions(across, axes, names[0]);
      setOptions(up, [...axes, ["", "Row"]], names[1] ?? "");
    }
    current = analysis;
    update();
  }

  return { show, chart: () => chart };
}
