import { render } from "../../kit/canvas.ts";
import * as kit from "../../kit/controls.ts";
import { el } from "../../kit/dom.ts";
import { filePicker } from "../../kit/files.ts";
import type { Photograph } from "../parts/patches.ts";
import type { Input } from "./derived.ts";
import type { Figure } from "./figure.ts";
import { oneOf } from "./settings.ts";

const MOST_MEGABYTES = 50;
const LEAST_SIDE = 64;
/** That of the bundled photographs. In a camera's full size, a patch would hold only blur. */
const MOST_PIXELS = 512 ** 2;
const OWN = "own";

async function readPhotograph(file: File): Promise<Photograph> {
  const name = `“${file.name}”`;
  if (file.size > MOST_MEGABYTES * 1e6)
    throw new Error(`${name} is past the limit of ${MOST_MEGABYTES} MB.`);
  const whole = await createImageBitmap(file).catch(() => {
    throw new Error(`This browser cannot read ${name} as a picture. Try a JPEG or a PNG.`);
  });
  const scale = Math.min(1, Math.sqrt(MOST_PIXELS / (whole.width * whole.height)));
  const [width, height] = [whole.width, whole.height].map((side) => Math.round(side * scale));
  if (Math.min(width, height) < LEAST_SIDE) {
    throw new Error(`${name} is too small or too narrow. It needs ${LEAST_SIDE} pixels each way.`);
  }
  const pixels = render({ width, height }, (context) => {
    context.fillStyle = "white"; // behind any transparent parts
    context.fillRect(0, 0, width, height);
    context.imageSmoothingQuality = "high";
    context.drawImage(whole, 0, 0, width, height);
  });
  whole.close();
  return { pixels, bitmap: await createImageBitmap(pixels) };
}

/** A menu to which the reader can add a photograph. An address then gives the first option instead. */
export function sourceOrPhotograph<Value extends string>(
  figure: Figure,
  key: string,
  label: string,
  options: Record<Value, string>,
): Input<Value | Photograph> {
  const values = Object.keys(options) as Value[];
  const menu = kit.select<string>({ label, options, onChange });
  const shared = () => (menu.value === OWN ? values[0] : (menu.value as Value));
  menu.value = figure.settings.add(key, oneOf(values), values[0], shared);
  const hint = el("span", { class: "hint" }, "It stays on this device.");
  let photograph: Photograph;
  let latest: File;

  function onChange(): void {
    figure.settings.leftOut = menu.value === OWN ? "your photograph" : undefined;
    figure.changed();
  }

  async function open([file]: File[]): Promise<void> {
    latest = file;
    figure.status.clear();
    const opened = await readPhotograph(file).catch(figure.status.fail);
    if (!opened || file !== latest) return;
    photograph = opened;
    kit.setOptions(menu, [...Object.entries<string>(options), [OWN, "Your photograph"]], OWN);
    hint.textContent = `“${file.name}” stays on this device.`;
    onChange();
  }

  const picker = filePicker({
    label: "Open your own photograph",
    accept: "image/*",
    onFiles: open,
  });
  picker[0].classList.add("small");
  figure.controls.append(menu.element);
  figure.own.append(...picker, hint);
  return {
    get value() {
      return menu.value === OWN ? photograph : (menu.value as Value);
    },
  };
}
