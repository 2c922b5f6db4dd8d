import { existsSync } from "node:fs";
import { join } from "node:path";
import { environment } from "./environments.js";
import { installWithApt } from "./system-packages.js";
import { fail, findProgram, runTool } from "./shell.js";

const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** The path of Chromium: CHROMIUM_PATH, or one on PATH, or one installed now. */
export async function chromiumPath() {
  const found = process.env.CHROMIUM_PATH ?? findProgram(...CHROMIUM_NAMES);
  if (found) return found;
  if (installWithApt("chromium")) return findProgram(...CHROMIUM_NAMES);
  const { chromium } = await import("playwright-core");
  if (!existsSync(chromium.executablePath())) runTool("playwright-core", ["install", "chromium"]);
  return chromium.executablePath();
}

/** Chromium with no interface of its own where it can be had, which opens a page three times as fast. */
export async function headlessChromiumPath() {
  const name = "chromium-headless-shell";
  const found = process.env.CHROMIUM_PATH ?? findProgram(name);
  return found ?? (installWithApt(name) ? findProgram(name) : chromiumPath());
}

/** The path of Firefox: FIREFOX_PATH, or one on PATH, or one installed now. */
export function firefoxPath() {
  const found = process.env.FIREFOX_PATH ?? findProgram("firefox", "firefox-esr");
  if (found) return found;
  if (installWithApt("firefox-esr")) return findProgram("firefox-esr");
  return join(environment("firefox"), "bin", "firefox");
}

/** The path of WebKitGTK's driver, which runs under `xvfb-run`: on PATH, or installed now. */
export function webKitDriverPath() {
  const find = () => findProgram("xvfb-run") && findProgram("WebKitWebDriver");
  const packages = ["webkit2gtk-driver", "xvfb", "xauth"];
  if (!find()) installWithApt(...packages);
  return find() ?? fail(`The tests in WebKit need Linux, and Debian's ${packages.join(", ")}.`);
}
