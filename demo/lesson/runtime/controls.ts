/** The kit's controls, placed in a figure and tied to a key of its URL. */
import * as kit from "../../kit/controls.ts";
import { el, find } from "../../kit/dom.ts";
import { reducedMotion } from "../../kit/theme.ts";
import type { Input } from "./derived.ts";
import type { Figure } from "./figure.ts";
import { FLAG, numberIn, oneOf, rounded } from "./settings.ts";
import { withSymbols } from "./symbols.ts";

export function slider(
  figure: Figure,
  key: string,
  options: kit.SliderOptions,
): kit.Control<number> {
  const control = kit.slider({
    ...options,
    onInput(value) {
      control.value = rounded(value);
      figure.changed();
    },
  });
  const codec = numberIn([options.min, options.max], { whole: options.step === 1 });
  control.value = figure.settings.add(key, codec, options.value, () => control.value);
  find("label", control.element).replaceChildren(...withSymbols(options.label));
  figure.controls.append(control.element);
  return control;
}

/** The first option is the default. */
export function select<Value extends string>(
  figure: Figure,
  key: string,
  label: string,
  options: Record<Value, string>,
): Input<Value> {
  const control = kit.select({ label, options, onChange: figure.changed });
  const values = Object.keys(options) as Value[];
  control.value = figure.settings.add(key, oneOf(values), values[0], () => control.value);
  figure.controls.append(control.element);
  return control;
}

export function checkbox(figure: Figure, key: string, label: string): Input<boolean> {
  const control = kit.checkbox({ label, onChange: figure.changed });
  control.value = figure.settings.add(key, FLAG, false, () => control.value);
  figure.controls.append(control.element);
  return control;
}

export function button(figure: Figure, text: string, onClick: () => void): void {
  figure.controls.append(
    kit.button(text, () => {
      onClick();
      figure.changed();
    }),
  );
}

/** A button that moves on to the next random seed. Its key is "seed". */
export function seedButton(figure: Figure, text: string): Input<number> {
  const last = 999;
  const seed = { value: 1 };
  seed.value = figure.settings.add(
    "seed",
    numberIn([1, last], { whole: true }),
    1,
    () => seed.value,
  );
  button(figure, text, () => (seed.value = (seed.value % last) + 1));
  return seed;
}

export interface Player {
  readonly element: HTMLElement;
  readonly isPlaying: boolean;
  pause(): void;
}

/**
 * A Play and Pause button, whose key is "play". While it plays, `tick` is called at each frame until
 * it returns false. It never starts by itself for a reader who asks for reduced motion.
 */
export function player(
  figure: Figure,
  tick: (seconds: number) => boolean,
  { playsAtFirst = false } = {},
): Player {
  let playing: object | undefined;
  let isSetToPlay: boolean = figure.settings.add("play", FLAG, playsAtFirst, () => isSetToPlay);
  const element = kit.button("", () => set(!playing), { primary: true });
  element.classList.add("player");

  function show(isPlaying: boolean): void {
    element.textContent = isPlaying ? "Pause" : "Play";
    const run = (playing = isPlaying ? {} : undefined);
    if (!run) return;
    void figure.animate((seconds) => {
      if (playing === run && !tick(seconds)) set(false);
      return playing === run;
    });
  }

  function set(isPlaying: boolean): void {
    show((isSetToPlay = isPlaying));
    figure.changed();
  }

  show(isSetToPlay && !reducedMotion.matches);
  figure.controls.append(element);
  return {
    element,
    get isPlaying() {
      return playing !== undefined;
    },
    pause: () => set(false),
  };
}

export interface StepperOptions {
  label: string;
  last: number;
  perSecond: number;
  /** 0 by default. */
  first?: number;
  format?: (step: number) => string;
  /** Playing waits while this is false. */
  isReady?: () => boolean;
}

/** The steps of an algorithm: a slider to go through them by hand, and a button to play them. */
export function stepper(figure: Figure, options: StepperOptions): Input<number> {
  const { label, last, perSecond, first = 0, format, isReady = () => true } = options;
  let due = 1;
  const play = player(figure, (seconds) => {
    if (!isReady()) return true;
    due += seconds * perSecond;
    if (due < 1) return true;
    step.value = step.value === last ? first : Math.min(last, step.value + Math.floor(due));
    due %= 1;
    figure.changed();
    return step.value < last;
  });
  const step = slider(figure, "step", {
    label,
    min: first,
    max: last,
    step: 1,
    value: first,
    format,
  });
  play.element.addEventListener("click", () => (due = 1));
  step.input.addEventListener("input", play.pause);
  figure.controls.append(el("div", { class: "stepper" }, play.element, step.element));
  return step;
}
