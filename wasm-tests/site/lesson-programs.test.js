// Editing and running in place. What programs print is tested in Node.
import { expect, test } from "vitest";
import { expectAccessible } from "./support/checks.js";
import { eventually, useSite } from "./support/site.js";

const site = useSite();

async function openProgram(chapter, index) {
  const page = await site.open(`lesson/#chapter-${chapter}`, { reducedMotion: "reduce" });
  const selector = `#chapter-${chapter} .program`;
  const block = page.locator(selector).nth(index);
  const press = (name) => block.locator("button", { hasText: name }).click();
  return {
    page,
    block,
    press,
    selector,
    output: () => block.locator(".program-line").allTextContents(),
    state: () => block.locator(".program-state").textContent(),
    async type(code) {
      await block.locator(".cm-content").press("ControlOrMeta+a");
      await page.keyboard.insertText(code);
    },
  };
}

test("a program runs, is edited, is stopped in an endless loop, and is reset", async () => {
  const { page, block, press, selector, output, state, type } = await openProgram("template", 0);
  await press("Run");
  await eventually(output).toEqual(["13, 21.5, 28.5", "1000 3"]);
  const fetched = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  expect(fetched.filter((url) => url.includes("editor"))).toEqual([]);

  await block.locator("pre").click();
  await type(`import { PCA } from "linear-factors/pca";
    (await PCA.fitAsync([[0, 0], [3, 4]])).loadings.column(0); // →
    console.log("<b>text</b>");
    null.x;`);
  expect(await state()).toMatch(/before your last change/);
  await page.keyboard.press("ControlOrMeta+Enter");
  await eventually(output).toEqual([
    expect.stringMatching(/ → \[0\.6, 0\.8]$/),
    "<b>text</b>",
    expect.stringMatching(/^Line 4: TypeError/),
  ]);
  await expectAccessible(page, selector);

  await type("for (;;) console.log(1);");
  await press("Run");
  await eventually(async () => (await output()).at(-1)).toMatch(/Only the first 300 lines/);
  await press("Stop");
  await eventually(() => page.workers().length).toBe(0);

  await press("Reset");
  await press("Run");
  await eventually(output).toEqual(["13, 21.5, 28.5", "1000 3"]);
});

test("an exercise gives a hint until it is solved", async () => {
  const { press, output, type } = await openProgram("sparse", 1);
  await press("Check");
  await eventually(async () => (await output()).at(-1)).toMatch(
    /^Not yet\. coefficient\(5, 2\) gives/,
  );
  await press("Edit");
  await type("export const coefficient = (c, l) => c - Math.max(-l, Math.min(l, c));");
  await press("Check");
  await eventually(output).toEqual(["Right. "]);
});
