import { el, setAttributes, uniqueId } from "./dom.ts";

export interface Tabs<Key extends string> {
  /** The row of tabs. The panels stay where the page put them. */
  readonly element: HTMLElement;
  readonly selected: Key;
  select(key: Key): void;
}

export interface TabsOptions<Key extends string> {
  label: string;
  /** The first is selected at the start. Tabs may share a panel. */
  tabs: Record<Key, { text: string; panel: HTMLElement }>;
  onSelect?: (key: NoInfer<Key>) => void;
}

export function tabs<Key extends string>(options: TabsOptions<Key>): Tabs<Key> {
  const keys = Object.keys(options.tabs) as Key[];
  let selected = keys[0];

  const buttons = keys.map((key, index) => {
    const { text, panel } = options.tabs[key];
    panel.id ||= uniqueId();
    const tab = el(
      "button",
      { type: "button", role: "tab", id: uniqueId(), "aria-controls": panel.id },
      text,
    );
    tab.addEventListener("click", () => select(key));
    tab.addEventListener("keydown", (event) => {
      const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      const next = (target + keys.length) % keys.length;
      buttons[next].focus();
      select(keys[next]);
    });
    return tab;
  });

  function show(): void {
    const shown = options.tabs[selected].panel;
    keys.forEach((key, index) => {
      const isSelected = key === selected;
      setAttributes(buttons[index], {
        "aria-selected": String(isSelected),
        tabindex: isSelected ? 0 : -1,
      });
      options.tabs[key].panel.hidden = options.tabs[key].panel !== shown;
      if (isSelected)
        setAttributes(shown, { role: "tabpanel", "aria-labelledby": buttons[index].id });
    });
  }

  function select(key: Key): void {
    if (key === selected) return;
    selected = key;
    show();
    options.onSelect?.(key);
  }

  show();
  return {
    element: el("div", { role: "tablist", "aria-label": options.label }, ...buttons),
    get selected() {
      return selected;
    },
    select,
  };
}
