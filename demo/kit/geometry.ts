import type { Matrix } from "linear-factors";
import { fixed } from "./format.ts";
import type { Point } from "./pen.ts";

export const ORIGIN: Point = [0, 0];
const RADIANS = Math.PI / 180;

/** All angles are in degrees, anticlockwise from the first axis. */
export function direction(angle: number, length = 1): Point {
  return [length * Math.cos(angle * RADIANS), length * Math.sin(angle * RADIANS)];
}

export function angleOf([x, y]: Point): number {
  return Math.atan2(y, x) / RADIANS;
}

/** The angle of a line, which is the same in both its directions: from 0 up to 180. */
export function lineAngle(angle: number): number {
  return (angle + 360) % 180;
}

/** How far apart two lines are: from 0 to 90. */
export function angleBetween(first: Point, second: Point): number {
  const difference = lineAngle(angleOf(first) - angleOf(second));
  return Math.min(difference, 180 - difference);
}

export function degrees(angle: number): string {
  return `${fixed(angle, 0)}°`;
}

export function pair([x, y]: Point): string {
  return `(${fixed(x)}, ${fixed(y)})`;
}

export function times([x, y]: Point, factor: number): Point {
  return [x * factor, y * factor];
}

export function plus(first: Point, second: Point): Point {
  return [first[0] + second[0], first[1] + second[1]];
}

export function minus(first: Point, second: Point): Point {
  return plus(first, times(second, -1));
}

export function turned(point: Point, angle: number): Point {
  return direction(angleOf(point) + angle, Math.hypot(...point));
}

/** The first two entries of a vector. */
export function pointOf(vector: ArrayLike<number>): Point {
  return [vector[0], vector[1]];
}

/** The rows of a matrix, as points in the plane of its first two columns. */
export function pointsOf(matrix: Matrix): Point[] {
  return Array.from({ length: matrix.rows }, (_, i) => pointOf(matrix.row(i)));
}

/** The same of its columns, such as the axes that a model's loadings hold. */
export function columnsOf(matrix: Matrix): Point[] {
  return Array.from({ length: matrix.cols }, (_, j) => pointOf(matrix.column(j)));
}

/** Each point's coordinate along the unit vector at `angle`. */
export function project(points: Point[], angle: number): number[] {
  const [cos, sin] = direction(angle);
  return points.map(([x, y]) => x * cos + y * sin);
}
