// What a mouse, fingers and keys do to a view.
import { ARROWS } from "../kit/keys.ts";
import { clamp } from "../kit/numbers.ts";
import type { Point } from "./area.ts";
import type { View } from "./view.ts";

export const ZOOM_STEP = Math.SQRT2;
const KEY_PAN = 60;
const MIDDLE_BUTTON = 1;

export interface Drawing {
  extend(to: Point): void;
  /** The touch turned out to be the start of a pinch. */
  discard(): void;
}

/** Something that the visitor points with. Without one, drags and arrow keys move the view. */
export interface Tool {
  /** Where it points. Hovering, a tap and the arrow keys set it. */
  position: Point;
  /** The pixels that an arrow key moves it. */
  readonly step: number;
  /** Gives nothing if a drag should move the view. */
  startDrawing?(at: Point): Drawing | undefined;
}

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

export function followPointers(stage: HTMLElement, view: View, tool?: Tool): void {
  const pressed = new Map<number, Point>();
  let drawing: Drawing | undefined;

  function inFrame({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = stage.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  stage.addEventListener("pointerdown", (event) => {
    if (event.button > MIDDLE_BUTTON) return;
    stage.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, inFrame(event));
    drawing?.discard();
    drawing = undefined;
    if (!tool || pressed.size > 1 || event.button === MIDDLE_BUTTON) return;
    const at = view.toPhoto(inFrame(event));
    tool.position = at;
    drawing = tool.startDrawing?.(at);
  });

  stage.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), inFrame(event)];
    if (!from || drawing) {
      if (tool) tool.position = view.toPhoto(to);
      return drawing?.extend(view.toPhoto(to));
    }
    pressed.set(event.pointerId, to);
    const other = [...pressed.values()].find((point) => point !== to);
    view.panBy((to.x - from.x) / pressed.size, (to.y - from.y) / pressed.size);
    if (!other) return;
    const middle = { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 };
    view.zoomBy(distance(to, other) / Math.max(1, distance(from, other)), view.toPhoto(middle));
  });

  stage.addEventListener("lostpointercapture", (event) => {
    pressed.delete(event.pointerId);
    drawing = undefined;
  });

  // A trackpad's pinch arrives as a wheel with Ctrl. A plain wheel is left to scroll the page.
  const zoomByWheel = (event: WheelEvent) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    view.zoomBy(Math.exp(-clamp(event.deltaY, -30, 30) / 100), view.toPhoto(inFrame(event)));
  };
  stage.addEventListener("wheel", zoomByWheel, { passive: false });
}

export function followKeys(stage: HTMLElement, view: View, tool?: Tool): void {
  let drawing: Drawing | undefined;

  function moveTool(tool: Tool, direction: Point, isDrawing: boolean): void {
    drawing = isDrawing ? (drawing ?? tool.startDrawing?.(tool.position)) : undefined;
    tool.position = {
      x: clamp(tool.position.x + tool.step * direction.x, 0, view.photo.width),
      y: clamp(tool.position.y + tool.step * direction.y, 0, view.photo.height),
    };
    drawing?.extend(tool.position);
    view.reveal(tool.position);
  }

  stage.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const way = ARROWS[key];
    const arrow = way && { x: way[0], y: -way[1] };
    if (arrow && tool) moveTool(tool, arrow, event.shiftKey);
    else if (arrow) view.panBy(-KEY_PAN * arrow.x, -KEY_PAN * arrow.y);
    else if (key === "+" || key === "=") view.zoomBy(ZOOM_STEP, tool?.position);
    else if (key === "-") view.zoomBy(1 / ZOOM_STEP, tool?.position);
    else if (key === "0") view.fit();
    else if (key === " " && tool?.startDrawing) tool.startDrawing(tool.position);
    else return;
    event.preventDefault();
  });
  stage.addEventListener("keyup", ({ shiftKey }) => {
    if (!shiftKey) drawing = undefined;
  });
  stage.addEventListener("blur", () => (drawing = undefined));
}
