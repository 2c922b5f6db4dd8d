import { button, checkbox } from "../kit/controls.ts";

/** One Solo button per signal. At most one is on, and none until the headphones box is ticked. */
export class SoloButtons {
  readonly headphones = checkbox({
    label: "I am wearing headphones",
    onChange: () => this.choose(undefined),
  });
  private buttons: HTMLButtonElement[] = [];
  private chosen?: number;
  private isLive = false;

  constructor(private readonly onSolo: (index: number | undefined) => void) {}

  /** Replaces the buttons with one for each name. */
  create(names: string[]): HTMLButtonElement[] {
    this.buttons = names.map((name, index) =>
      button("Solo", () => this.choose(this.chosen === index ? undefined : index), {
        small: true,
        label: `Solo ${name}`,
      }),
    );
    this.choose(undefined);
    return this.buttons;
  }

  setLive(isLive: boolean): void {
    this.isLive = isLive;
    this.choose(undefined);
  }

  private choose(chosen: number | undefined): void {
    this.chosen = chosen;
    this.buttons.forEach((element, index) => {
      element.hidden = !this.isLive;
      element.disabled = !this.headphones.value;
      element.ariaPressed = String(index === chosen);
    });
    this.onSolo(chosen);
  }
}
