import { readout } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { count, fixed } from "../kit/format.ts";
import { type Analysis, nounOf } from "./analysis.ts";
import { SALIENT, type Subscale } from "./subscales.ts";

function figure(name: string, label: string, value?: number): HTMLElement | false {
  if (!Number.isFinite(value)) return false;
  const { element, set } = readout(`${name} ${label}`, { quiet: true });
  set(fixed(value ?? NaN));
  return element;
}

function card({ items, reversed, reliability }: Subscale, name: string, analysis: Analysis) {
  const wordingOf = (item: string) =>
    analysis.dataset.cases?.variables.find((variable) => variable.name === item)?.column.label;
  const entries = items.map((item) =>
    el(
      "li",
      {},
      item,
      reversed.includes(item) && el("strong", {}, " (reversed)"),
      wordingOf(item) && el("span", { class: "hint" }, ` ${wordingOf(item)}`),
    ),
  );
  const figures =
    typeof reliability === "string"
      ? el("p", { class: "hint" }, reliability)
      : el(
          "div",
          { class: "readouts" },
          figure(name, "alpha", reliability.alpha),
          figure(name, "omega", reliability.omega),
        );
  const title = el("h3", {}, `${name}: ${count(items.length, "item")}`);
  return el("div", { class: "stack" }, title, figures, el("ul", {}, ...entries));
}

/** Each factor's items, the reversed ones, and the reliability of their sum. */
export function subscalesView(container: HTMLElement): (analysis: Analysis) => void {
  const hint = el("p", { class: "hint" });
  const cards = el("div", { class: "subscales" });
  container.append(hint, cards);
  return (analysis) => {
    const { subscales, names, dataset } = analysis;
    const noun = nounOf(analysis);
    const placed = new Set(subscales.flatMap(({ items }) => items));
    const loose = dataset.names.filter((name) => !placed.has(name));
    container.hidden = subscales.length === 0;
    hint.textContent =
      `An item belongs to the ${noun} of its strongest loading, if that is ${SALIENT} or more in ` +
      "size. Alpha and omega say how reliable the items' sum is, once the reversed ones are turned " +
      `round: aim for 0.7 or more.${loose.length > 0 ? ` In no ${noun}: ${loose.join(", ")}.` : ""}`;
    cards.replaceChildren(...subscales.map((subscale, k) => card(subscale, names[k], analysis)));
  };
}
