import { checkbox, legend, select, setOptions } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { count, percent, shortened } from "../kit/format.ts";
import { clamp, peak } from "../kit/numbers.ts";
import type { Pen, Point } from "../kit/pen.ts";
import { Plot } from "../kit/plot.ts";
import { Random } from "../kit/random.ts";
import type { Analysis } from "./analysis.ts";
import { otherColumns } from "./dataset.ts";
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
function drawArrows(pen: Pen, arrows: Arrow[]): void {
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

/** The rows' scores on two components, under the columns' loadings. */
export function biplotView(container: HTMLElement): (analysis: Analysis) => void {
  let current: Analysis | undefined;
  let rows: number[] = [];
  let draw: (pen: Pen) => void = () => {};

  const plot = new Plot({
    label: "Biplot: a point for each row, and an arrow for each column",
    x: { domain: [0, 1] },
    y: { domain: [0, 1] },
    aspect: 1.2,
    draw: (pen) => draw(pen),
  });
  const [across, up, colour] = ["Across", "Up", "Colour by"].map((label) =>
    select<string>({ label, options: {}, onChange: update }),
  );
  const showArrows = checkbox({ label: "Arrows", value: true, onChange: update });
  const key = el("div");
  const caption = el("figcaption");
  const controls = [across, up, colour, showArrows].map(({ element }) => element);
  container.append(plot.element, key, el("div", { class: "controls" }, ...controls), caption);

  function update(): void {
    if (!current) return;
    const { dataset, scores, loadings, names, shares } = current;
    const [i, j] = [across, up].map(({ value }) => names.indexOf(value));
    const xOf = (row: number) => scores.get(row, i);
    const yOf = (row: number) => (j < 0 ? row + 1 : scores.get(row, j));
    const [xs, ys] = [rows.map(xOf), rows.map(yOf)];

    const length = ({ tip }: Arrow) => Math.hypot(...tip);
    const longest = dataset.columns
      .map(({ name }, c): Arrow => ({
        name,
        tip: [loadings.get(c, i), loadings.get(c, Math.max(0, j))],
      }))
      .sort((a, b) => length(b) - length(a))
      .slice(0, showArrows.value && j >= 0 ? MOST_ARROWS : 0);
    const reach = 0.9 * Math.min(peak(xs), peak(ys));
    const clear = longest.filter((arrow) => length(arrow) >= SHORTEST_ARROW * length(longest[0]));
    const arrows = clear.map(({ name, tip }): Arrow => {
      const gain = reach / (length(longest[0]) || 1);
      return { name, tip: [gain * tip[0], gain * tip[1]] };
    });

    const label = dataset.table.columns.find(({ name }) => name === colour.value);
    const groups: Group[] = label ? groupRows(label, rows) : [{ name: "", color: "x", rows }];
    const style = rows.length > 1000 ? { radius: 1.6, alpha: 0.5 } : { radius: 2.6, alpha: 0.6 };
    draw = (pen) => {
      for (const { color, rows } of groups)
        pen.points(rows.map(xOf), rows.map(yOf), { color, ...style });
      drawArrows(pen, arrows);
    };
    const title = (k: number) => (k < 0 ? "Row" : `${names[k]} (${percent(shares[k])})`);
    plot.setAxes({
      x: { domain: padded([...xs, ...arrows.map(({ tip }) => 1.3 * tip[0])]), label: title(i) },
      y: { domain: padded([...ys, ...arrows.map(({ tip }) => 1.3 * tip[1])]), label: title(j) },
    });
    key.replaceChildren(legend(groups.map(({ name, color }) => [name, color])));
    key.hidden = !label;
    caption.textContent = [
      rows.length < scores.rows
        ? `A random ${count(rows.length, "row")} are drawn; the download has them all.`
        : "Each point is a row.",
      arrows.length > 0 && "An arrow points the way in which its column grows.",
      arrows.length > 0 &&
        arrows.length < loadings.rows &&
        `The ${arrows.length} longest are shown.`,
    ]
      .filter(Boolean)
      .join(" ");
  }

  return (analysis) => {
    const { dataset, names } = analysis;
    if (dataset.table !== current?.dataset.table) {
      rows = rowsToDraw(dataset.data.rows);
      const label = otherColumns(dataset).find((column) => isLabel(column, rows));
      const choices = dataset.table.columns.map(({ name }): [string, string] => [name, name]);
      setOptions(colour, [["", "Nothing"], ...choices], label?.name ?? "");
    }
    if (String(names) !== String(current?.names)) {
      const axes = names.map((name): [string, string] => [name, name]);
      setOptions(across, axes, names[0]);
      setOptions(up, [...axes, ["", "Row"]], names[1] ?? "");
    }
    current = analysis;
    update();
  };
}
