import { type Attributes, el, uniqueId } from "./dom.ts";
import { fixed } from "./format.ts";

/** A labelled input. Setting `value` updates what it shows, and calls no listener. */
export interface Control<Value, Input extends HTMLElement = HTMLInputElement> {
  readonly element: HTMLElement;
  readonly input: Input;
  value: Value;
}

export interface ButtonOptions {
  primary?: boolean;
  small?: boolean;
  /** The accessible name, where the text alone is ambiguous. */
  label?: string;
}

export function button(
  text: string,
  onClick: () => unknown,
  options: ButtonOptions = {},
): HTMLButtonElement {
  const element = el("button", { type: "button", "aria-label": options.label }, text);
  element.classList.toggle("primary", options.primary ?? false);
  element.classList.toggle("small", options.small ?? false);
  element.addEventListener("click", () => onClick());
  return element;
}

export interface SliderOptions {
  label: string;
  min: number;
  max: number;
  value: number;
  /** By default a hundredth of the range. With `log`, in decades. */
  step?: number;
  /** Equal distances are equal ratios. */
  log?: boolean;
  format?: (value: number) => string;
  onInput?: (value: number) => void;
}

export function slider(options: SliderOptions): Control<number> {
  const toPosition = options.log ? Math.log10 : Number;
  const fromPosition = options.log ? (position: number) => 10 ** position : Number;
  const [min, max] = [toPosition(options.min), toPosition(options.max)];
  const step = options.step ?? (max - min) / 100;
  const isWhole = !options.log && Number.isInteger(step);
  const format = options.format ?? ((value) => fixed(value, isWhole ? 0 : 2));

  const id = uniqueId();
  // Rounding can put the last step a hair past the end, where the browser would not go.
  const end = options.log ? max + 1e-9 * step : max;
  const input = el("input", { id, type: "range", min, max: end, step });
  const output = el("output", { "aria-hidden": "true" });
  let current = options.value;

  function show(value: number): void {
    current = value;
    input.value = String(toPosition(value));
    output.textContent = input.ariaValueText = format(value);
  }

  show(current);
  input.addEventListener("input", () => {
    show(fromPosition(input.valueAsNumber));
    options.onInput?.(current);
  });
  return {
    element: el(
      "div",
      { class: "field slider" },
      el("label", { for: id }, options.label),
      output,
      input,
    ),
    input,
    get value() {
      return current;
    },
    set value(value) {
      show(value);
    },
  };
}

export interface SelectOptions<Value extends string> {
  label: string;
  /** Each value, with its text. */
  options: Record<Value, string>;
  value?: NoInfer<Value>;
  onChange?: (value: NoInfer<Value>) => void;
}

export function select<Value extends string>(
  options: SelectOptions<Value>,
): Control<Value, HTMLSelectElement> {
  const id = uniqueId();
  const input = el("select", { id });
  setOptions({ input }, Object.entries(options.options), options.value);
  input.addEventListener("change", () => options.onChange?.(input.value as Value));
  return {
    element: el("div", { class: "field" }, el("label", { for: id }, options.label), input),
    input,
    get value() {
      return input.value as Value;
    },
    set value(value) {
      input.value = value;
    },
  };
}

/** Gives a select other options, each a value and its text. The first is the default. */
export function setOptions(
  { input }: { input: HTMLSelectElement },
  options: [value: string, text: string][],
  selected?: string,
): void {
  input.replaceChildren(
    ...options.map(([value, text]) => new Option(text, value, false, value === selected)),
  );
}

export function textField(
  label: string,
  attributes: Attributes,
  onChange: (text: string) => void,
): { element: HTMLElement; input: HTMLInputElement } {
  const input = el("input", { id: uniqueId(), type: "text", ...attributes });
  input.addEventListener("change", () => onChange(input.value.trim()));
  return {
    element: el("div", { class: "field" }, el("label", { for: input.id }, label), input),
    input,
  };
}

export interface CheckboxOptions {
  label: string;
  value?: boolean;
  onChange?: (checked: boolean) => void;
}

export function checkbox(options: CheckboxOptions): Control<boolean> {
  const input = el("input", { type: "checkbox", checked: options.value });
  input.addEventListener("change", () => options.onChange?.(input.checked));
  return {
    element: el("label", { class: "checkbox" }, input, options.label),
    input,
    get value() {
      return input.checked;
    },
    set value(checked) {
      input.checked = checked;
    },
  };
}

export interface Readout {
  readonly element: HTMLElement;
  set(text: string): void;
}

/** A named figure, such as "PSNR 31.2 dB". Screen readers announce its changes unless `quiet`. */
export function readout(label: string, { quiet = false } = {}): Readout {
  const id = uniqueId();
  const output = el("output", { "aria-labelledby": id, "aria-live": quiet && "off" }, "–");
  return {
    element: el("div", { class: "readout" }, el("span", { id }, label), output),
    set(text) {
      if (output.textContent !== text) output.textContent = text;
    },
  };
}

/** A key to a plot: each entry is a text and its colour token. */
export function legend(entries: [text: string, token: string][]): HTMLElement {
  const items = entries.map(([text, token]) =>
    el("span", {}, el("i", { style: `background: var(--${token})` }), text),
  );
  return el("div", { class: "legend" }, ...items);
}
