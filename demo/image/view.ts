import type { Size } from "../kit/canvas.ts";
import { clamp } from "../kit/numbers.ts";
import { type Area, centreOf, type Point, wholeOf } from "./area.ts";

const MAX_SCALE = 32;

/** Which part of the photograph a frame on the screen shows. */
export class View {
  /** The point of the photograph in the middle of the frame. */
  centre: Point = { x: 0, y: 0 };
  /** In CSS pixels. */
  frame: Size = { width: 1, height: 1 };
  photo: Size = { width: 1, height: 1 };
  /** 1 fits the whole photograph in the frame. */
  zoom = 1;
  private readonly onChange: () => void;

  constructor(onChange: () => void) {
    this.onChange = onChange;
  }

  /** CSS pixels per pixel of the photograph. */
  get scale(): number {
    return this.zoom * this.scaleToFit(this.photo);
  }

  /** The whole pixels of the photograph that are in the frame, even in part. */
  get visible(): Area {
    const first = this.toPhoto({ x: 0, y: 0 });
    const last = this.toPhoto({ x: this.frame.width, y: this.frame.height });
    const [x, y] = [Math.max(0, Math.floor(first.x)), Math.max(0, Math.floor(first.y))];
    const width = Math.min(this.photo.width, Math.ceil(last.x)) - x;
    return { x, y, width, height: Math.min(this.photo.height, Math.ceil(last.y)) - y };
  }

  toFrame({ x, y }: Point): Point {
    return {
      x: (x - this.centre.x) * this.scale + this.frame.width / 2,
      y: (y - this.centre.y) * this.scale + this.frame.height / 2,
    };
  }

  toPhoto({ x, y }: Point): Point {
    return {
      x: (x - this.frame.width / 2) / this.scale + this.centre.x,
      y: (y - this.frame.height / 2) / this.scale + this.centre.y,
    };
  }

  resize(frame: Size): void {
    this.frame = frame;
    this.moveTo(this.centre);
  }

  fit(area: Area = wholeOf(this.photo)): void {
    this.setZoom(this.scaleToFit(area) / this.scaleToFit(this.photo));
    this.moveTo(centreOf(area));
  }

  /** Keeps `anchor`, a point of the photograph, where it is on the screen. */
  zoomBy(factor: number, anchor = this.centre): void {
    const before = this.zoom;
    this.setZoom(before * factor);
    const shrink = before / this.zoom;
    this.moveTo({
      x: anchor.x + (this.centre.x - anchor.x) * shrink,
      y: anchor.y + (this.centre.y - anchor.y) * shrink,
    });
  }

  /** Slides the photograph by so many CSS pixels. */
  panBy(dx: number, dy: number): void {
    this.moveTo({ x: this.centre.x - dx / this.scale, y: this.centre.y - dy / this.scale });
  }

  /** Pans as little as it takes to bring a point well inside the frame. */
  reveal(point: Point): void {
    const { x, y } = this.toFrame(point);
    const inside = (value: number, length: number) => clamp(value, 0.1 * length, 0.9 * length);
    this.panBy(inside(x, this.frame.width) - x, inside(y, this.frame.height) - y);
  }

  private scaleToFit({ width, height }: Size): number {
    return Math.min(this.frame.width / width, this.frame.height / height);
  }

  private setZoom(zoom: number): void {
    this.zoom = Math.max(1, Math.min(zoom, MAX_SCALE / this.scaleToFit(this.photo)));
  }

  private moveTo({ x, y }: Point): void {
    const within = (value: number, frameLength: number, length: number) => {
      const margin = Math.min(frameLength / this.scale, length) / 2;
      return clamp(value, margin, length - margin);
    };
    this.centre = {
      x: within(x, this.frame.width, this.photo.width),
      y: within(y, this.frame.height, this.photo.height),
    };
    this.onChange();
  }
}
