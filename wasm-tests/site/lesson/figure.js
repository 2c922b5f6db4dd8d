import { readdirSync } from "node:fs";
import { join } from "node:path";
import { frames, readNumber } from "../support/checks.js";
import { SITE_DIR } from "../support/site.js";

export const figureIds = () => readdirSync(join(SITE_DIR, "lesson/embed"));

/** A live figure, operated by the names that a visitor sees. */
export class LiveFigure {
  /** Opens "id" or "id?query" on its own page. */
  static async open(site, address, options) {
    const [, id, query] = address.match(/^([^?]+)(.*)/);
    return LiveFigure.in(await site.open(`lesson/embed/${id}/${query}`, options), id);
  }

  /** Scrolls to a figure of a page or a frame, and waits for it to start. */
  static async in(scope, id) {
    const element = scope.locator(`figure#${id}`);
    await element.scrollIntoViewIfNeeded();
    await element.and(scope.locator(".ready")).waitFor();
    await element.scrollIntoViewIfNeeded();
    return new LiveFigure(element);
  }

  constructor(element) {
    this.element = element;
    this.page = element.page();
  }

  role(role, name) {
    return this.element.getByRole(role, { name, exact: true });
  }

  text(readout) {
    return this.role("status", readout).textContent();
  }

  number(readout) {
    return readNumber(this.element, readout);
  }

  async numbers(readout) {
    const text = (await this.text(readout)).replaceAll("−", "-");
    return (text.match(/-?\d+(\.\d+)?/g) ?? []).map(Number);
  }

  slide(slider, value) {
    return this.role("slider", slider).fill(String(value));
  }

  async press(slider, key, times = 1) {
    for (let i = 0; i < times; i++) await this.role("slider", slider).press(key);
  }

  choose(menu, label) {
    return this.role("combobox", menu).selectOption({ label });
  }

  tick(checkbox) {
    return this.role("checkbox", checkbox).check();
  }

  click(button) {
    return this.role("button", button).click();
  }

  /** Waits until no work is under way. */
  async settle() {
    await this.element.and(this.page.locator(":not(.busy)")).waitFor();
  }

  /** All that the figure shows, once it has settled: its text, controls and pictures. */
  async state() {
    await this.settle();
    await this.page.evaluate(() => document.fonts.ready);
    await frames(this.page, 2);
    return this.element.evaluate((figure) => {
      const all = (selector, read) => Array.from(figure.querySelectorAll(selector), read);
      function checksum(canvas) {
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
        return new Int32Array(data.buffer).reduce((sum, pixel) => (31 * sum + pixel) | 0);
      }
      return {
        text: all("output, td, .controls button", (element) => element.textContent),
        controls: all(
          ".controls :is(input, select)",
          ({ value, checked }) => `${value} ${checked}`,
        ),
        // The trail of angles that a reader has tried is their history, and no part of the state.
        pictures: all("canvas:not([aria-label^='Mean squared error against'])", checksum),
      };
    });
  }

  /** A picture's pixels, once any pending drawing is done. */
  async picture(label) {
    await frames(this.page, 2);
    return this.role("img", label).evaluate((canvas) => canvas.toDataURL());
  }
}
