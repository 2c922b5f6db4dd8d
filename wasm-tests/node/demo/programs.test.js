// Running the reader's programs, and the lesson's own.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { execute } from "../../../demo/kit/programs/execute.ts";
import { highlight } from "../../../demo/kit/programs/highlight.ts";
import { PACKAGE } from "../../../demo/kit/programs/serve.ts";
import { CHECKS, MODULES } from "../../../demo/lesson/exercises/checks.ts";
import { root } from "../../../scripts/lib/shell.js";

const read = (path) => readFileSync(join(root, path), "utf8");

/** The lines that a program prints, each with its kind unless that is "log". */
async function run(code, { before = [], modules, check } = {}) {
  const lines = [];
  const print = ({ kind, expression, text }) =>
    lines.push(
      `${kind === "log" ? "" : `${kind}: `}${expression ? `${expression} → ` : ""}${text}`,
    );
  const original = { ...console };
  try {
    const surroundings = { modules: { ...PACKAGE, ...modules }, print, console, check };
    const outcome = await execute({ code, before }, surroundings);
    if (outcome) print(outcome);
  } finally {
    Object.assign(console, original);
  }
  return lines;
}

describe("a program", () => {
  test("may import every entry point of the package", () => {
    const { name, exports } = JSON.parse(read("package.json"));
    const entries = Object.keys(exports).filter((path) => exports[path].default);
    expect(Object.keys(PACKAGE).toSorted()).toEqual(
      entries.map((path) => join(name, path)).toSorted(),
    );
  });

  test("loads only what it imports, in any form of import", async () => {
    const loaded = [];
    const module = (name) => async () => (loaded.push(name), { default: name, one: 1 });
    const modules = Object.fromEntries(["a", "b", "c", "d"].map((name) => [name, module(name)]));
    const code = `console.log(a, first, b.one, (await import("c")).default);
      import a, {
        one as first,
      } from "a";
      import * as b from "b";`;
    expect(await run(code, { modules })).toEqual(["a 1 1 c"]);
    expect(loaded).toEqual(["a", "b", "c"]);
  });

  test("shows the value of each statement that an arrow follows", async () => {
    const code = `for (const n of [1, 2]) {
        [n / 3,
         "// →"]; // → anything
      }
      "// → in a string";
      (await Promise.resolve(Float32Array.of(0.1, 2))) // →
      console.log("once"); // → once`;
    expect(await run(code)).toEqual([
      '[n / 3, "// →"] → [0.333333, "// →"]',
      '[n / 3, "// →"] → [0.666667, "// →"]',
      "(await Promise.resolve(Float32Array.of(0.1, 2))) → [0.1, 2]",
      "once",
    ]);
  });

  test("prints matrices by rows, and cuts long or circular values short", async () => {
    const [matrix, long, circular] = await run(`import { Matrix } from "linear-factors/pca";
      console.log(Matrix.from([[1, 2], [3, NaN]]));
      console.log(new Float64Array(1e6));
      const loop = {};
      console.log((loop.loop = loop));`);
    expect(matrix).toBe("2 × 2 [[1, 2], [3, NaN]]");
    expect(long).toMatch(/^\[(0, ){30}… 999970 more]$/);
    expect(circular).toBe("{ loop: { loop: { loop: { loop: … } } } }");
  });

  test("follows earlier blocks, which are silent, and may declare their names again", async () => {
    const before = ["const a = 1, b = 2;\na; // → 1", "console.warn(a);\nconst c = a + b // sum"];
    expect(await run("const b = 10;\na + b + c; // →", { before })).toEqual(["a + b + c → 14"]);
  });

  test.each([
    ["\nconst = 1;", "error: Line 2: SyntaxError: Unexpected token"],
    [
      'import {\n  PCA,\n} from "linear-factors";\nPCA.fit();',
      /^error: Line 4: LinearFactorsError/,
    ],
    ["undeclared = 1;", "error: Line 1: ReferenceError: undeclared is not defined"],
    ['import { PCAA } from "linear-factors";', /"linear-factors" exports nothing called PCAA/],
    ['import "./elsewhere.js";', /cannot be imported here.*"linear-factors\/pca"/],
    ['await import("constructor");', /cannot be imported here/],
    ["throw 3;", "error: The program threw 3"],
  ])("%j fails with its cause and its line", async (code, message) => {
    expect(await run(code, { before: ["1;\n2;\n3;"] })).toEqual([expect.stringMatching(message)]);
  });

  test("is not blamed for an earlier block's failure", async () => {
    expect(await run("1;", { before: ["\n\nnull.x;"] })).toEqual([
      expect.stringMatching(/^error: An earlier example on this page failed\. TypeError/),
    ]);
  });

  test("is highlighted as text", () => {
    expect(highlight('a<b && "<i>"; // → 1')).toBe(
      'a&lt;b &amp;&amp; <span class="tok-string">"&lt;i>"</span>; <span class="tok-claim">// → 1</span>',
    );
  });
});

const CHAPTERS = readdirSync(join(root, "demo/lesson/chapters")).map((file) =>
  file.replace(/^\d+-|\.md$/g, ""),
);

describe.each(CHAPTERS)("in the lesson's chapter %s", (name) => {
  const attempt = (code) => run(code, { modules: MODULES, check: CHECKS[name] });

  test("the snippet prints what its comments say", async () => {
    const code = read(`demo/lesson/snippets/${name}.js`);
    const promised = Array.from(code.matchAll(/\/\/ → (.*)/g), ([, line]) => line);
    expect(promised.length).toBeGreaterThan(0);
    expect(await run(code)).toEqual(promised);
  });

  test("the exercise starts wrong, with a hint, and its solution is right", async () => {
    const start = await attempt(read(`demo/lesson/exercises/${name}.js`));
    expect(start.at(-1)).toMatch(/^wrong: .{40}/);
    const solution = await attempt(read(`demo/lesson/exercises/${name}.solved.js`));
    expect(solution.at(-1)).toBe("right: ");
    expect([...start, ...solution].filter((line) => line.startsWith("warning"))).toEqual([]);
  });

  test("an answer that is missing, or of another kind, is told so", async () => {
    const [missing] = await attempt("");
    const [, wanted] = missing.match(/^wrong: The program must export (\w+)\.$/);
    expect(await attempt(`export const ${wanted} = null;`)).toEqual([
      expect.stringMatching(`^wrong: ${wanted} must`),
    ]);
  });
});
