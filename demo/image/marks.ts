// A mask is a list of marks, so that it can be drawn at any zoom, cut to any area, and undone.
import { canvasOf, type Context, type Size } from "../kit/canvas.ts";
import { Random } from "../kit/random.ts";
import type { Point } from "./area.ts";

export interface Stroke {
  kind: "paint" | "erase" | "scratch";
  points: Point[];
  width: number;
}

/** All kinds but "paint" and "erase" are simulated damage. */
export type Mark = Stroke | { kind: "text" | "speckle"; size: Size };

const SPECKLE_SIDE = 512;
const TEXT = "A few atoms explain each patch, so the pixels that remain say what the rest were. ";
const TEXT_HEIGHT = 20;

let speckleTile: OffscreenCanvas | undefined;

/** Each pixel is opaque with a chance of a half. */
function makeSpeckleTile(): OffscreenCanvas {
  const random = new Random(2);
  const tile = new ImageData(SPECKLE_SIDE, SPECKLE_SIDE);
  for (let i = 3; i < tile.data.length; i += 4) tile.data[i] = 255 * random.integer(2);
  return canvasOf(tile);
}

function drawSpeckle(context: Context, { width, height }: Size): void {
  speckleTile ??= makeSpeckleTile();
  context.imageSmoothingEnabled = false;
  context.fillStyle = context.createPattern(speckleTile, "repeat") as CanvasPattern;
  context.fillRect(0, 0, width, height);
}

function drawText(context: Context, { width, height }: Size): void {
  context.font = `${TEXT_HEIGHT}px sans-serif`;
  const line = TEXT.repeat(1 + Math.ceil(width / context.measureText(TEXT).width));
  for (let row = 0, y = TEXT_HEIGHT; y < height; row++, y += 2 * TEXT_HEIGHT) {
    context.fillText(line.slice((17 * row) % TEXT.length), 0, y);
  }
}

function drawStroke(context: Context, { kind, points, width }: Stroke): void {
  if (kind === "erase") context.globalCompositeOperation = "destination-out";
  context.lineWidth = width;
  context.lineCap = context.lineJoin = "round";
  context.beginPath();
  // A path of no length is not drawn, and a single point should be a dot.
  context.moveTo(points[0].x + 0.01, points[0].y);
  for (const { x, y } of points) context.lineTo(x, y);
  context.stroke();
}

/** Draws in the photograph's coordinates. Only the alpha that this leaves has a meaning. */
export function drawMarks(context: Context, marks: readonly Mark[]): void {
  for (const mark of marks) {
    context.save();
    if ("points" in mark) drawStroke(context, mark);
    else if (mark.kind === "text") drawText(context, mark.size);
    else drawSpeckle(context, mark.size);
    context.restore();
  }
}

/** A dozen thin wandering lines. */
export function scratches(size: Size, random: Random): Stroke[] {
  const STEPS = 24;
  const step = Math.max(size.width, size.height) / (2 * STEPS);
  return Array.from({ length: 12 }, () => {
    let [x, y] = [random.uniform(0.1, 0.9) * size.width, random.uniform(0.1, 0.9) * size.height];
    let heading = random.uniform(0, 2 * Math.PI);
    const points = Array.from({ length: STEPS }, () => {
      heading += 0.08 * random.normal();
      x += step * Math.cos(heading);
      y += step * Math.sin(heading);
      return { x, y };
    });
    return { kind: "scratch", points, width: random.uniform(2, 4) };
  });
}
