// A plot that can be drawn on the page, and as a file of SVG for a paper.
import { scaleLinear } from "d3-scale";
import { frameAxes, type Scale } from "../kit/axes.ts";
import { type Attributes, setAttributes, svg } from "../kit/dom.ts";
import type { Pen, Style } from "../kit/pen.ts";
import type { PlotAxis } from "../kit/plot.ts";
import type { Analysis } from "./analysis.ts";

export type Marks = Pick<Pen, "x" | "y" | "points" | "line" | "arrow" | "text">;

export interface Chart {
  title: string;
  x: PlotAxis;
  y: PlotAxis;
  /** Each entry is a text and its colour token. */
  key: [text: string, token: string][];
  caption: string;
  draw: (marks: Marks) => void;
}

export interface ChartView {
  show(analysis: Analysis): void;
  /** As it stands on the page, if it does. */
  chart(): Chart | undefined;
}

const SIZE = { width: 560, height: 420, keyLine: 18 };
/** Paper is white under any colour scheme. These stay apart for colour-blind readers. */
const INKS =
  "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #332288 #999933 #882255 #777777".split(" ");

function inkOf(token = "ink"): string {
  const index = { x: 0, w: 1 }[token] ?? Number(token.slice(1));
  return INKS[index] ?? "#000000";
}

const rounded = (pixels: number) => Math.round(pixels * 10) / 10;

function strokeOf({ color, alpha, width = 1.5, dash }: Style = {}): Attributes {
  const dashes = dash?.join(" ");
  return {
    fill: "none",
    stroke: inkOf(color),
    opacity: alpha,
    "stroke-width": width,
    "stroke-dasharray": dashes,
  };
}

function svgMarks(root: SVGElement, x: Scale, y: Scale): Marks {
  const at = (u: number, v: number) => [rounded(x(u)), rounded(y(v))];
  const marks: Marks = {
    x,
    y,
    points(xs, ys, { color, alpha, radius = 2 } = {}) {
      const dots = Array.from(xs, (u, i) => at(u, ys[i])).map(([cx, cy]) =>
        svg("circle", { cx, cy, r: radius }),
      );
      root.append(svg("g", { fill: inkOf(color), "fill-opacity": alpha }, ...dots));
    },
    line(xs, ys, style) {
      const points = Array.from(xs, (u, i) => at(u, ys[i])).join(" ");
      root.append(svg("polyline", { points, ...strokeOf(style) }));
    },
    arrow(from, to, style = {}) {
      marks.line([from[0], to[0]], [from[1], to[1]], style);
      const angle = Math.atan2(y(to[1]) - y(from[1]), x(to[0]) - x(from[0]));
      const transform = `translate(${at(...to)}) rotate(${rounded((180 * angle) / Math.PI)})`;
      root.append(svg("path", { d: "M1 0L-8 4V-4Z", fill: inkOf(style.color), transform }));
    },
    text(text, place) {
      const [left, top] = at(...place);
      root.append(svg("text", { x: left, y: top + 4, "text-anchor": "middle" }, text));
    },
  };
  return marks;
}

/** With all its styles as attributes, which every program that opens SVG understands. */
export function svgOf(chart: Chart): SVGSVGElement {
  const { width, keyLine } = SIZE;
  const height = SIZE.height + keyLine * Math.ceil(chart.key.length / 2);
  const x = scaleLinear(chart.x.domain, [56, width - 12]);
  const y = scaleLinear(chart.y.domain, [SIZE.height - 44, 10]);
  const axes = frameAxes(x, y, chart.x, chart.y);
  for (const line of axes.filter(({ tagName }) => tagName === "line")) {
    setAttributes(line, { stroke: line.classList.contains("axis-line") ? "#555555" : "#e2e2e2" });
  }
  const font = { "font-family": "Helvetica, Arial, sans-serif", "font-size": 12 };
  const root = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", ...font },
    svg("title", {}, chart.title),
    svg("rect", { width, height, fill: "#ffffff" }),
    ...axes,
  );
  chart.draw(svgMarks(root, x, y));
  chart.key.forEach(([text, token], i) => {
    const [left, top] = [60 + (i % 2) * 240, SIZE.height + keyLine * (i >> 1) + 4];
    root.append(
      svg("circle", { cx: left, cy: top, r: 4, fill: inkOf(token) }),
      svg("text", { x: left + 10, y: top + 4 }, text),
    );
  });
  return root;
}
