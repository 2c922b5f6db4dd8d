import { copyText } from "../../kit/clipboard.ts";
import { button } from "../../kit/controls.ts";
import { el, find } from "../../kit/dom.ts";
import type { Settings } from "./settings.ts";

/** Safari refuses more than 100 changes of address in 10 seconds, and a drag would make them. */
const ADDRESS_DELAY_MS = 150;

export function keepInAddressBar(settings: Settings): void {
  let timer: number | undefined;
  settings.listeners.add(() => {
    timer ??= window.setTimeout(() => {
      timer = undefined;
      history.replaceState(null, "", location.pathname + settings.query());
    }, ADDRESS_DELAY_MS);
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

  let frame: HTMLIFrameElement | undefined;
  let copied: string | undefined;
  const state = () => `${ownPage()} ${settings.leftOut}`;

  async function copy(): Promise<void> {
    code.hidden = true; // so that it is no part of the height
    frame = el("iframe", {
      src: ownPage(),
      title: find(".figure-title", figure).lastChild?.textContent?.trim(),
      width: figure.offsetWidth,
      height: figure.offsetHeight,
      style: "max-width: 100%; border: 0",
      loading: "lazy",
      allow: settings.permissions.join("; "),
    });
    code.value = frame.outerHTML;
    code.hidden = false;
    const offered = state();
    copied = (await copyText(code.value)) ? offered : undefined;
    if (copied) return showWhetherCurrent();
    outcome.textContent = "The browser would not copy it. Copy it from the box.";
    code.select();
  }

  function showWhetherCurrent(): void {
    if (!frame) return;
    frame.src = ownPage();
    code.value = frame.outerHTML;
    if (!copied) return;
    const without = settings.leftOut ? `, but without ${settings.leftOut}` : "";
    const text =
      copied === state()
        ? `Copied, with the present settings${without}.`
        : "The settings have changed. Copy again to keep them.";
    if (outcome.textContent !== text) outcome.textContent = text;
  }

  settings.listeners.add(showWhetherCurrent);
  const copyButton = button("Copy embed code", copy, { small: true });
  return el("div", { class: "figure-tools row" }, link, copyButton, outcome, code);
}
