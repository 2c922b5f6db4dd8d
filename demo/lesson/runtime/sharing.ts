import { copyText } from "../../kit/clipboard.ts";
import { button } from "../../kit/controls.ts";
import { el, find } from "../../kit/dom.ts";
import type { Settings } from "./settings.ts";

/** Safari refuses more than 100 changes of address in 10 seconds, and a drag would make them. */
const ADDRESS_DELAY_MS = 150;

export function keepInAddressBar(settings: Settings): void {
  let timer: number | undefined;
  settings.listeners.add(() => {
    clearTimeout(timer);
    timer = window.setTimeout(
      () => history.replaceState(null, "", location.pathname + settings.query()),
      ADDRESS_DELAY_MS,
    );
  });
}

/** A link between the lesson and the figure's own page, and a button that copies its iframe. */
export function sharingTools(
  figure: HTMLElement,
  settings: Settings,
  isEmbedded: boolean,
): HTMLElement {
  const lesson = new URL(isEmbedded ? "../../" : "./", location.href);
  const ownPage = () => new URL(`embed/${figure.id}/${settings.query()}`, lesson).href;

  const link = isEmbedded
    ? el("a", { href: `${lesson}#${figure.id}`, target: "_blank" }, "See it in the lesson")
    : el("a", { href: ownPage() }, "Open on its own page");
  if (!isEmbedded) settings.listeners.add(() => (link.href = ownPage()));

  const outcome = el("span", { "aria-live": "polite" });
  const code = el("textarea", {
    readonly: true,
    hidden: true,
    rows: 3,
    "aria-label": "Embed code",
  });

  async function copy(): Promise<void> {
    code.hidden = true; // so that it is no part of the height
    code.value = el("iframe", {
      src: ownPage(),
      title: find(".figure-title", figure).lastChild?.textContent?.trim(),
      width: figure.offsetWidth,
      height: figure.offsetHeight,
      style: "max-width: 100%; border: 0",
      loading: "lazy",
      allow: "clipboard-write",
    }).outerHTML;
    code.hidden = false;
    if (await copyText(code.value)) {
      outcome.textContent = "Copied, with the present settings.";
    } else {
      outcome.textContent = "The browser would not copy it. Copy it from the box.";
      code.select();
    }
  }

  const copyButton = button("Copy embed code", copy, { small: true });
  return el("div", { class: "figure-tools row" }, link, copyButton, outcome, code);
}
