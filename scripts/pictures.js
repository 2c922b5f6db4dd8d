// Remakes the pictures of the manual and of the front page, from the built site.
// Run `npm run build` first. Arguments choose pictures by a part of their file's name.
import { join } from "node:path";
import { chromium } from "playwright-core";
import sharp from "sharp";
import { serve } from "../support/browsers.js";
import { chromiumPath } from "./lib/browsers.js";
import { root } from "./lib/shell.js";

const figure = (name, id) => ({
  file: `docs/images/${name}.webp`,
  path: `lesson/embed/${id}/`,
  shows: "figure :has(> .plot)",
  width: 1100,
});

const card = (name, shows, press) => ({
  file: `demo/front/cards/${name}.webp`,
  path: `${name}/`,
  shows,
  press,
  width: 560,
  height: 315,
});

const PICTURES = [
  figure("pca", "digits"),
  figure("ppca", "fill-in"),
  figure("factor-analysis", "rotation"),
  figure("ica", "cocktail-party"),
  figure("sfa", "stripes"),
  { ...card("lesson", ".plot"), path: "lesson/embed/digit-map/", fit: "contain" },
  { ...card("audio", ".plot"), path: "lesson/embed/cocktail-party/", fit: "contain" },
  card("image", ".viewer"),
  card("signals", "#components, #channels", "EEG"),
  card("table", "#scree, #biplot", "Wine"),
];

/** The smallest box that holds all the visible elements that match. */
function boundsOf(elements) {
  const boxes = elements.map((one) => one.getBoundingClientRect()).filter(({ width }) => width > 0);
  const [x, y] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
  const [right, bottom] = ["right", "bottom"].map((side) =>
    Math.max(...boxes.map((box) => box[side])),
  );
  return { x: x + scrollX, y: y + scrollY, width: right - x, height: bottom - y };
}

const server = await serve(join(root, "demo", "dist"));
const browser = await chromium.launch({ executablePath: await chromiumPath() });
const wanted = new RegExp(process.argv.slice(2).join("|"));

for (const { file, path, shows, press, width, height, fit } of PICTURES) {
  if (!wanted.test(file)) continue;
  const viewport = { width: path.includes("embed") ? 760 : 1100, height: 900 };
  const page = await browser.newPage({ viewport, deviceScaleFactor: 2, serviceWorkers: "block" });
  await page.goto(server.url + path);
  if (press) await page.getByRole("button", { name: press }).first().click();
  const shown = page.locator(shows).filter({ visible: true });
  await shown.first().waitFor();
  await page.waitForTimeout(5000); // For the fit, and for any animation to get somewhere.
  const clip = await shown.evaluateAll(boundsOf);
  await sharp(await page.screenshot({ clip, fullPage: true }))
    .resize({ width, height, fit, position: fit ? "centre" : "top", background: "white" })
    .webp()
    .toFile(join(root, file));
  await page.close();
}
await browser.close();
await server.close();
