// A figure on its own page, and in a teacher's page on another origin.
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "../../support/browsers.js";
import { LiveFigure } from "./lesson/figure.js";
import { eventually, useSite } from "./support/site.js";

const site = useSite();

/** Serves a page of this markup from a second origin, and gives its URL. */
async function serveCoursePage(markup) {
  const folder = await mkdtemp(join(tmpdir(), "course-"));
  const head = `<!doctype html><title>A course</title><link rel="icon" href="data:," />`;
  await writeFile(join(folder, "index.html"), head + markup);
  const server = await serve(folder);
  onTestFinished(async () => {
    await server.close();
    await rm(folder, { recursive: true });
  });
  return server.url;
}

test("the copied iframe shows the figure, as it was set, in a page of another origin", async () => {
  const lesson = await site.open("lesson/", { permissions: ["clipboard-read", "clipboard-write"] });
  const original = await LiveFigure.in(lesson, "posterior");
  await original.press("Reading 1", "ArrowUp");
  await original.click("Copy embed code");
  await original.element.getByText("Copied").waitFor();
  const markup = await lesson.evaluate(() => navigator.clipboard.readText());
  expect(markup).toContain(`src="${site.url("lesson/embed/posterior/?x1=3.25")}"`);

  const course = await site.open(await serveCoursePage(markup));
  expect(new URL(course.url()).origin).not.toBe(new URL(lesson.url()).origin);
  const frame = course.getByTitle("From readings to a belief").contentFrame();
  const embedded = await LiveFigure.in(frame, "posterior");
  expect(await embedded.text("Posterior mean")).toBe("18/14 ≈ 1.286");
  await embedded.press("Reading 1", "ArrowDown");
  expect(await embedded.text("Posterior mean")).toBe("17/14 ≈ 1.214");
  const hidden = await frame.locator("html").evaluate((html) => html.scrollHeight - innerHeight);
  expect(hidden, "pixels below the frame").toBe(0);
});

test("in the documented sandbox, a figure fits in a worker, and its link opens the lesson", async () => {
  const guide = await readFile(new URL("../../docs/lesson.md", import.meta.url), "utf8");
  const [, sandbox] = guide.match(/`sandbox` attribute, it needs\s+`(.+?)`/);
  const source = site.url("lesson/embed/cocktail-party/");
  const course = await site.open(
    await serveCoursePage(
      `<iframe src="${source}" sandbox="${sandbox}" width="900" height="700"></iframe>`,
    ),
  );
  const figure = await LiveFigure.in(course.frameLocator("iframe"), "cocktail-party");
  await eventually(() => figure.number("Separation after ICA")).toBeGreaterThan(30);
  const [lesson] = await Promise.all([
    course.context().waitForEvent("page"),
    figure.role("link", "See it in the lesson").click(),
  ]);
  await lesson.waitForURL(site.url("lesson/#cocktail-party"), { waitUntil: "commit" });
});

test("a figure's own page keeps its state in the URL, so that a reload restores it", async () => {
  const figure = await LiveFigure.open(site, "fill-in");
  await figure.slide("Digit", 5);
  await figure.click("Restore the digit");
  await figure.press("Eraser", "ArrowLeft");
  await figure.click("Sample again");
  await eventually(() => new URL(figure.page.url()).search).toBe(
    "?digit=5&erased=1800000000&seed=2",
  );

  const error = await figure.text("PPCA’s error");
  await figure.page.reload();
  const reloaded = await LiveFigure.in(figure.page, "fill-in");
  expect(await reloaded.number("Pixels erased")).toBe(2);
  expect(await reloaded.text("PPCA’s error")).toBe(error);
});

test("a bad value in the URL is named, as text, and the other values are kept", async () => {
  const figure = await LiveFigure.open(site, "posterior?x1=<b>9</b>&x2=2&x3=99&from=course");
  expect(await figure.element.locator(".notice").allTextContents()).toEqual([
    expect.stringContaining("x1=<b>9</b>, but x1 must be a number from -4 to 4"),
    expect.stringContaining("x3=99"),
  ]);
  expect(await figure.text("Posterior mean")).toBe("18/14 ≈ 1.286");
});

test("where there is no clipboard, the embed code is offered to copy by hand", async () => {
  const figure = await LiveFigure.open(site, "mixtures?sources=4", {
    initScript: () => delete Navigator.prototype.clipboard, // as on a page served over plain HTTP
  });
  const source = figure.page.url();
  await figure.click("Copy embed code");
  await figure.element.getByText("Copy it from the box").waitFor();
  expect(await figure.role("textbox", "Embed code").inputValue()).toContain(`src="${source}"`);
});

test("the note that the code was copied does not outlive the settings", async () => {
  const figure = await LiveFigure.open(site, "mixtures", { permissions: ["clipboard-write"] });
  const note = figure.element.getByText("Copied, with the present settings.");
  await figure.click("Copy embed code");
  await note.waitFor();
  await figure.slide("Sources added together", 4);
  expect(await note.count()).toBe(0);
  expect(await figure.role("textbox", "Embed code").inputValue()).toContain("?sources=4");
});

test("the first figure's address holds the moment at which it was paused", async () => {
  const figure = await LiveFigure.open(site, "template");
  const first = await figure.text("This h");
  await eventually(() => figure.text("This h")).not.toBe(first);
  await figure.click("Pause");
  await eventually(() => figure.page.url()).toMatch(/\?sample=[\d.]+&play=0$/);
  const paused = await figure.state();
  await figure.page.reload();
  expect(await (await LiveFigure.in(figure.page, "template")).state()).toEqual(paused);
});

test("a figure that was copied while it played goes on playing", async () => {
  const figure = await LiveFigure.open(site, "stripes?step=7");
  await figure.click("Play");
  await eventually(() => figure.page.url()).toMatch(/\?play=1&step=\d\d/);
  await figure.page.reload();
  await figure.role("button", "Pause").waitFor();
});
