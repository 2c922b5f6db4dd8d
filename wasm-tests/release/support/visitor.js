// The built site in any browser, operated by the names that a visitor sees.
import { resolve } from "node:path";
import { expect } from "vitest";
import { launch, serve } from "../../../support/browsers.js";

export const SITE_DIR = resolve(import.meta.dirname, "../../../demo/dist");
const PATIENCE = { timeout: 120_000, interval: 250 };

/** Runs before each page's own scripts: notes its errors, and keeps its downloads in the page. */
function watch() {
  const noted = (window.noted = { errors: [], downloads: [] });
  addEventListener("error", ({ message }) => noted.errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => noted.errors.push(String(reason)));
  console.error = (...parts) => noted.errors.push(parts.join(" "));
  HTMLAnchorElement.prototype.click = function () {
    noted.downloads.push(this.href);
  };
}

function textOfReadout(label) {
  const readout = [...document.querySelectorAll(".readout")].find(
    (one) => one.offsetParent && one.firstElementChild.textContent === label,
  );
  return readout?.querySelector("output").textContent ?? "";
}

export class Visitor {
  static async start(browserName) {
    const edit = (html) => html.replace("<head>", () => `<head><script>(${watch})()</script>`);
    return new Visitor(await launch(browserName), await serve(SITE_DIR, {}, edit));
  }

  constructor(browser, server) {
    this.browser = browser;
    this.server = server;
  }

  open(path) {
    return this.browser.goto(this.server.url + path);
  }

  /** Calls a function in the page. */
  run(action, ...args) {
    return this.browser.evaluate(`(${action})(...${JSON.stringify(args)})`);
  }

  eventually(action, ...args) {
    return expect.poll(() => this.run(action, ...args), { ...PATIENCE, message: String(args) });
  }

  readout(label) {
    return this.eventually(textOfReadout, label);
  }

  number(label) {
    const read = async () => parseFloat((await this.run(textOfReadout, label)).replace("−", "-"));
    return expect.poll(read, { ...PATIENCE, message: label });
  }

  /** A real click, once the button is shown and enabled, since sound waits for one. */
  press(name) {
    const isNamed = `normalize-space() = "${name}" or @aria-label = "${name}"`;
    const isReady = 'not(ancestor-or-self::*[@hidden or @disabled or @aria-busy = "true"])';
    return this.browser.click(`//button[not(@role = "tab")][${isNamed}][${isReady}]`);
  }

  openTab(name) {
    return this.browser.click(`//*[@role = "tab"][normalize-space() = "${name}"]`);
  }

  choose(label, value) {
    const choose = (label, value) => {
      const { control } = [...document.querySelectorAll("label")].find(
        (one) => one.offsetParent && one.textContent === label,
      );
      control.value = value;
      control.dispatchEvent(new Event("change"));
    };
    return this.run(choose, label, value);
  }

  async upload(name, bytes) {
    await this.eventually(() => document.querySelector("input[type=file]") !== null).toBe(true);
    const choose = (name, values) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(values)], name));
      const input = document.querySelector("input[type=file]");
      input.files = transfer.files;
      input.dispatchEvent(new Event("change"));
    };
    return this.run(choose, name, [...bytes]);
  }

  /** Presses a button, and gives the start of the file that comes, one character for each byte. */
  async download(name) {
    await this.press(name);
    await this.eventually(() => window.noted.downloads.length).toBe(1);
    return this.run(async () => {
      const buffer = await (await fetch(window.noted.downloads.pop())).arrayBuffer();
      return String.fromCharCode(...new Uint8Array(buffer.slice(0, 100)));
    });
  }

  /** The errors that the page has thrown or shown. */
  problems() {
    return this.run(() => [
      ...window.noted.errors,
      ...[...document.querySelectorAll(".notice.error")].map((notice) => notice.textContent),
    ]);
  }

  async close() {
    await this.browser.close();
    await this.server.close();
  }
}
