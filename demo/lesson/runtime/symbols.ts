import { el } from "../../kit/dom.ts";

const COLOURS: Record<string, string> = { x: "x", W: "w", w: "w", h: "h", b: "b" };

/** "The code [h]" as text, with each bracketed symbol in the colour that formulas give it. */
export function withSymbols(text: string): (Node | string)[] {
  return text
    .split(/\[(.+?)\]/)
    .map((part, index) =>
      index % 2 ? el("i", { class: `symbol sym-${COLOURS[part[0]] ?? "noise"}` }, part) : part,
    );
}
