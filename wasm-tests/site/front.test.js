import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { drag, readNumber, touch } from "./support/checks.js";
import { eventually, NARROW, useSite } from "./support/site.js";

const site = useSite();

const missOf = (page, model) => readNumber(page, `${model} misses W by`);
const firstColumn = (page) => page.getByRole("slider", { name: "Column 1 of W" });

test("ICA finds the mixing directions that PCA misses, and again after a drag", async () => {
  const page = await site.open("");
  await eventually(() => missOf(page, "ICA")).toBeLessThan(3);
  const pcaMiss = await missOf(page, "PCA");
  expect(pcaMiss).toBeGreaterThan(15);

  await drag(firstColumn(page), -30, 110);
  await eventually(() => missOf(page, "PCA")).not.toBe(pcaMiss);
  expect(await missOf(page, "ICA")).toBeLessThan(3);
});

test("a handle moves by the arrow keys and by touch, and says where it is", async () => {
  const page = await site.open("", { viewport: NARROW, hasTouch: true });
  const handle = firstColumn(page);
  const position = async () => Number(await handle.getAttribute("aria-valuenow"));
  const start = await position();
  await handle.press("ArrowLeft");
  const afterKey = await position();
  expect(afterKey).toBeLessThan(start);
  expect(await handle.getAttribute("aria-valuetext")).toContain(afterKey.toFixed(2));

  await handle.hover();
  const box = await handle.boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await touch(page, [{ x, y }], [{ x: x - 50, y: y - 20 }]);
  await eventually(position).toBeLessThan(afterKey - 0.3);
});

test("the example runs as printed", async () => {
  const page = await site.open("");
  const program = `
    const rows = Array.from({ length: 500 }, (_, t) => [Math.sin(t) + (t % 7), Math.sin(t) - (t % 7) / 2]);
    ${await page.locator("#example").textContent()}
    process.stdout.write(sources.rows + " × " + sources.cols);`;
  const options = { cwd: import.meta.dirname, encoding: "utf8" };
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", program], options)).toBe(
    "500 × 2",
  );
});

test("the samples' licences ship with the site", async () => {
  const page = await site.open("");
  const url = await page
    .getByRole("link", { name: "Sources and licences" })
    .evaluate((link) => link.href);
  expect(await (await fetch(url)).text()).toContain("Carnegie Mellon University");
});
