export type Child = Node | string | null | undefined | false;

/** `true` sets an empty attribute; `false` and `undefined` leave it out. */
export type Attributes = Record<string, string | number | boolean | undefined>;

export function setAttributes(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  setAttributes(element, attributes);
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

/** An HTML element. Strings become text, never markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

/** An SVG element. */
export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The element that the page's markup is known to hold. */
export function find<E extends Element = HTMLElement>(
  selector: string,
  root: ParentNode = document,
): E {
  const element = root.querySelector<E>(selector);
  if (!element) throw new Error(`The page has no element matching ${selector}.`);
  return element;
}

/** The place that a section's markup marks with `data-slot="name"`. */
export function slot(section: HTMLElement, name: string): HTMLElement {
  return find(`[data-slot="${name}"]`, section);
}

/** Adds elements to the slots of those names. */
export function fillSlots(section: HTMLElement, slots: Record<string, HTMLElement[]>): void {
  for (const [name, content] of Object.entries(slots)) slot(section, name).append(...content);
}

let idCount = 0;

export function uniqueId(): string {
  return `id-${++idCount}`;
}
