// The figures of the chapters on the template, PCA and the Gaussian models.
import { expect, test } from "vitest";
import { LiveFigure } from "./lesson/figure.js";
import { drag } from "./support/checks.js";
import { eventually, useSite } from "./support/site.js";

const site = useSite();
const open = (address, options) => LiveFigure.open(site, address, options);

test("the template makes x from W h + b, and follows its handles and menus", async () => {
  const figure = await open("template?w1=2,1&w2=0,1&b=1,-1", { reducedMotion: "reduce" });
  const noisy = await figure.number("Correlation of x₁ and x₂");
  await figure.choose("Noise", "None");
  expect(await figure.number("Correlation of x₁ and x₂")).toBeGreaterThan(noisy);

  const gaussian = await figure.text("This h");
  await figure.choose("Prior", "Uniform (flat)");
  expect(await figure.text("This h")).not.toBe(gaussian);
  const [h1, h2] = await figure.numbers("This h");
  const [x1, x2] = await figure.numbers("Its x");
  expect(x1).toBeCloseTo(2 * h1 + 1, 1);
  expect(x2).toBeCloseTo(h1 + h2 - 1, 1);

  await drag(figure.role("slider", "Offset b"), -40, 0);
  expect((await figure.numbers("Its x"))[0]).toBeLessThan(x1 - 0.5);
  await drag(figure.role("slider", "Column w1"), 0, 85);
  expect(await figure.number("Correlation of x₁ and x₂")).toBeLessThan(-0.5);
});

test("no line turned by hand beats PCA's, and stray points or units move the answer", async () => {
  const figure = await open("pca-by-hand?angle=20");
  expect(await figure.text("PCA’s error")).toBe("?");
  await figure.tick("Show PCA’s answer");
  const [angle, error] = [await figure.number("PCA’s angle"), await figure.number("PCA’s error")];
  expect(await figure.number("Your error")).toBeGreaterThan(error);

  await figure.press("Direction of the line", "ArrowUp", angle - 20);
  expect(await figure.number("Your error")).toBeCloseTo(error, 2);
  await figure.press("Direction of the line", "Shift+ArrowUp");
  expect(await figure.number("Your error")).toBeGreaterThan(error);

  for (const data of ["With four stray points", "x₂ from inches to cm"]) {
    await figure.choose("Data", data);
    expect(await figure.number("PCA’s angle")).toBeGreaterThan(angle + 20);
  }
});

test("PCA's steps first remove the covariance, and then the smaller variance", async () => {
  const figure = await open("pca-steps");
  expect(await figure.number("Covariance")).toBe(1.29);
  await figure.slide("Step", 3);
  expect(await figure.number("Covariance")).toBe(0);
  expect(await figure.number("Variance up")).toBeGreaterThan(0);
  await figure.press("Step", "ArrowRight");
  expect(await figure.number("Variance up")).toBe(0);
});

test("the digits' error is the sum of the dropped eigenvalues, for each k", async () => {
  const figure = await open("digits");
  let before = Infinity;
  for (const k of [1, 12, 40]) {
    await figure.slide("Components kept, k", k);
    const error = await figure.number("Mean squared error");
    expect(error).toBe(await figure.number("Sum of dropped eigenvalues"));
    expect(error).toBeLessThan(before);
    before = error;
  }
  const three = await figure.picture("The digit rebuilt from its code");
  await figure.slide("Digit", 7);
  expect(await figure.picture("The digit rebuilt from its code")).not.toBe(three);
});

test("the covariance starts as the worked example, and can be edited", async () => {
  const figure = await open("covariance");
  const entries = async () =>
    (await figure.role("table", "= covariance of x").locator("td").allTextContents()).join(" ");
  expect(await entries()).toBe("4.5 2 −2 2 2 −1 −2 −1 1.25");
  await figure.press("Sensor 2’s loading", "ArrowDown", 4);
  await figure.press("Sensor 3’s noise variance", "ArrowUp");
  expect(await entries()).toBe("4.5 0 −2 0 1 0 −2 0 1.5");
  await drag(figure.element.locator(".drag-area").nth(4), 0, -52);
  expect(await entries()).toBe("4.5 0 −2 0 2 0 −2 0 1.5");

  expect(await figure.number("Saved")).toBe(0);
  await figure.slide("Count the parameters for more sensors", 100);
  expect(await figure.number("Any covariance")).toBe(5050);
  expect(await figure.number("One factor")).toBe(200);
});

test("the posterior starts at 17/14, and only a missing sensor widens it", async () => {
  const figure = await open("posterior");
  expect(await figure.text("Posterior mean")).toBe("17/14 ≈ 1.214");
  expect(await figure.text("Prediction")).toBe("(2.43, 1.21, −1.21)");
  await figure.press("Reading 1", "ArrowUp");
  expect(await figure.text("Posterior mean")).toBe("18/14 ≈ 1.286");
  expect(await figure.text("Posterior variance")).toBe("1/14 ≈ 0.071");
  await figure.tick("Sensor 1 is switched off");
  expect(await figure.text("Posterior variance")).toBe("1/6 ≈ 0.167");
});

test("PPCA turns into PCA as the noise shrinks", async () => {
  const figure = await open("zero-noise");
  expect(await figure.number("Distance from PCA")).toBeGreaterThan(0.5);
  await figure.press("Noise variance σ²", "Home");
  expect(await figure.number("Distance from PCA")).toBeLessThan(0.005);
  expect(await figure.number("Posterior variance of h")).toBeLessThan(0.005);
  await figure.press("Noise variance σ²", "End");
  expect(await figure.role("slider", "Noise variance σ²").getAttribute("aria-valuetext")).toBe(
    "2.000",
  );
});

test("one noisy sensor misleads PPCA and not factor analysis", async () => {
  const figure = await open("noisy-feature");
  expect(await figure.number("PPCA’s match to h")).toBeGreaterThan(0.95);
  await figure.slide("Noise of sensor 1 (standard deviation)", 4);
  expect(await figure.number("PPCA’s match to h")).toBeLessThan(0.5);
  expect(await figure.number("Factor analysis’s match to h")).toBeGreaterThan(0.95);
  expect(await figure.number("Its estimate of the noise")).toBeCloseTo(4, 0);
});

test("EM's likelihood never falls, and reaches the maximum from every start", async () => {
  const figure = await open("em");
  for (const start of ["A", "B", "C"]) {
    await figure.choose("Random start", start);
    const trace = [];
    for (let iteration = 1; iteration <= 12; iteration++) {
      await figure.slide("Iteration", iteration);
      trace.push(await figure.number("Log-likelihood"));
    }
    expect(trace).toEqual(trace.toSorted((a, b) => a - b));
    expect(trace[11] - trace[0]).toBeGreaterThan(0.1);
    expect(trace[11]).toBeCloseTo(await figure.number("Maximum"), 3);
  }
});

test("Play goes through the remaining steps, and stops at the last", async () => {
  const figure = await open("em?step=10");
  await figure.click("Play");
  await eventually(() => figure.role("slider", "Iteration").inputValue()).toBe("12");
  expect(await figure.role("button", "Play").count()).toBe(1);
});

test("PPCA fills in erased pixels better than the mean does, and samples new digits", async () => {
  const figure = await open("fill-in");
  expect(await figure.number("PPCA’s error")).toBeLessThan(
    0.8 * (await figure.number("Error of guessing b")),
  );
  await figure.click("Restore the digit");
  expect(await figure.number("Pixels erased")).toBe(0);
  await figure.press("Eraser", "ArrowUp", 2);
  expect(await figure.number("Pixels erased")).toBe(3);
  expect(await figure.role("slider", "Eraser").getAttribute("aria-valuetext")).toBe(
    "column 5, row 3",
  );

  const samples = await figure.picture("Samples from the model of all ten digits");
  await figure.click("Sample again");
  expect(await figure.picture("Samples from the model of all ten digits")).not.toBe(samples);
});

test("the eraser starts anywhere, and is lifted between strokes", async () => {
  const figure = await open("fill-in?erased=FF00");
  expect(await figure.number("Pixels erased")).toBe(8);
  const area = figure.element.locator(".drag-area");
  const { width } = await area.boundingBox();
  for (const x of [0.5, 7.5]) await area.click({ position: { x: (x * width) / 8, y: width / 16 } });
  expect(await figure.number("Pixels erased")).toBe(10);

  await figure.press("Eraser", "Space");
  await figure.press("Eraser", "ArrowDown", 4);
  expect(await figure.number("Pixels erased")).toBe(10);
  await figure.press("Eraser", "Space");
  await eventually(() => figure.page.url()).toMatch(/erased=800000ff81$/);
});

test("turning the factors leaves the likelihood alone, and varimax finds the best angle", async () => {
  const figure = await open("rotation");
  const likelihood = await figure.text("Log-likelihood");
  await drag(figure.role("slider", "First axis"), 0, -50);
  expect(await figure.number("Angle")).toBeGreaterThan(10);
  expect(await figure.text("Log-likelihood")).toBe(likelihood);

  await figure.click("Turn to varimax");
  const best = await figure.number("Varimax criterion");
  expect(await figure.text("Log-likelihood")).toBe(likelihood);
  for (const key of ["Shift+ArrowUp", "Shift+ArrowDown"]) {
    await figure.click("Turn to varimax");
    await figure.press("First axis", key);
    expect(await figure.number("Varimax criterion")).toBeLessThan(best);
  }
});
