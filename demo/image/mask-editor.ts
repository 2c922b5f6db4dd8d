import { type Context, contextOf, type Size } from "../kit/canvas.ts";
import { button, slider } from "../kit/controls.ts";
import { el, setAttributes } from "../kit/dom.ts";
import { clamp } from "../kit/numbers.ts";
import { Random } from "../kit/random.ts";
import { type Area, centreOf, type Point, wholeOf } from "./area.ts";
import type { Drawing, Tool } from "./gestures.ts";
import { drawMarks, type Mark, scratches, type Stroke } from "./marks.ts";

/** Rare in photographs, and the same in both themes. */
const MASK_COLOUR = "#ff2d8a";
const WIDEST_BRUSH = 64;
const MODES = { paint: "Paint", erase: "Erase", move: "Move" };

type Mode = keyof typeof MODES;
type History = (readonly Mark[])[];

export interface MaskEvents {
  onChange(): void;
  /** The brush has moved, or changed its size. */
  onBrush(area: Area, isActive: boolean): void;
}

/** The mask, its history, and the brush and buttons that make it. */
export class MaskEditor implements Tool {
  readonly controls: HTMLElement[];
  private readonly events: MaskEvents;
  /** Each state of the mask, the present one last. A list of marks is never changed. */
  private history: History = [[]];
  private readonly histories = new WeakMap<Size, History>();
  private mode: Mode = "paint";
  private at: Point = { x: 0, y: 0 };
  private size: Size = { width: 1, height: 1 };
  private readonly random = new Random(3);
  private readonly layer = new OffscreenCanvas(1, 1);
  private readonly width = slider({
    label: "Brush size",
    min: 2,
    max: WIDEST_BRUSH,
    step: 1,
    value: 8,
    format: (width) => `${width} px`,
    onInput: () => this.showBrush(),
  });
  private readonly modeButtons = Object.entries(MODES).map(([mode, text]) =>
    button(text, () => this.setMode(mode as Mode), { small: true }),
  );

  constructor(events: MaskEvents) {
    this.events = events;
    const small = (text: string, action: () => void) => button(text, action, { small: true });
    const group = (label: string, ...buttons: HTMLElement[]) =>
      el("fieldset", {}, el("legend", {}, label), el("div", { class: "row" }, ...buttons));
    this.controls = [
      group(
        "Mask",
        el("div", { class: "segments" }, ...this.modeButtons),
        small("Undo", () => this.undo()),
        small("Clear", () => this.change([])),
      ),
      this.width.element,
      group(
        "Add simulated damage",
        small("Scratches", () => this.addScratches()),
        small("Text", () => this.add({ kind: "text", size: this.size })),
        small("Half the pixels", () => this.add({ kind: "speckle", size: this.size })),
      ),
    ];
  }

  get marks(): readonly Mark[] {
    return this.history[this.history.length - 1];
  }

  get isUntouched(): boolean {
    return this.history.length === 1;
  }

  get step(): number {
    return this.width.value / 2;
  }

  get position(): Point {
    return this.at;
  }

  set position(point: Point) {
    this.at = point;
    this.showBrush();
  }

  /** Starts an empty mask, or returns to the one that these pixels had. */
  open(pixels: Size): void {
    const { width, height } = pixels;
    this.size = { width, height };
    this.history = this.histories.get(pixels) ?? [[]];
    this.histories.set(pixels, this.history);
    // Wide enough to be seen while the whole photograph is in view.
    this.width.value = clamp(Math.round(Math.max(width, height) / 200), 8, WIDEST_BRUSH);
    this.at = centreOf(wholeOf(this.size));
    this.setMode("paint");
  }

  addScratches(): void {
    this.add(...scratches(this.size, this.random));
  }

  startDrawing(at: Point): Drawing | undefined {
    if (this.mode === "move") return undefined;
    let stroke: Stroke = { kind: this.mode, points: [at], width: this.width.value };
    const { history, marks } = this;
    const state = history.length;
    this.add(stroke);
    return {
      extend: (to) => {
        stroke = { ...stroke, points: [...stroke.points, to] };
        history[state] = [...marks, stroke];
        this.events.onChange();
      },
      discard: () => this.undo(),
    };
  }

  /** Tints the masked pixels. The marks get a layer of their own, so that erasing spares the photograph. */
  draw(context: Context): void {
    const { layer, size } = this;
    const { width, height } = context.canvas;
    Object.assign(layer, { width, height });
    const tint = contextOf(layer);
    tint.setTransform(context.getTransform());
    drawMarks(tint, this.marks);
    tint.globalCompositeOperation = "source-in";
    tint.fillStyle = MASK_COLOUR;
    tint.fillRect(0, 0, size.width, size.height);
    context.resetTransform();
    context.drawImage(layer, 0, 0);
  }

  private add(...marks: Mark[]): void {
    this.change([...this.marks, ...marks]);
  }

  private change(marks: Mark[]): void {
    this.history.push(marks);
    this.events.onChange();
  }

  private undo(): void {
    if (this.history.length === 1) return;
    this.history.pop();
    this.events.onChange();
  }

  private setMode(mode: Mode): void {
    this.mode = mode;
    Object.keys(MODES).forEach((name, i) => {
      setAttributes(this.modeButtons[i], { "aria-pressed": String(name === mode) });
    });
    this.showBrush();
  }

  private showBrush(): void {
    const width = this.width.value;
    const area = { x: this.at.x - width / 2, y: this.at.y - width / 2, width, height: width };
    this.events.onBrush(area, this.mode !== "move");
  }
}
