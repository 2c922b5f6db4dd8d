import { find } from "../kit/dom.ts";

/** The element of a panel marked `data-slot="name"`, after adding any children to it. */
export function slot(panel: HTMLElement, name: string, ...children: Node[]): HTMLElement {
  const element = find(`[data-slot="${name}"]`, panel);
  element.append(...children);
  return element;
}
