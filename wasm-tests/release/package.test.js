// The tarball: in Node, as types, and against its budgets.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { brotliCompressSync } from "node:zlib";
import { expect, inject, test } from "vitest";
import { root } from "../../scripts/lib/shell.js";
import { consumer, env } from "./support/consumer.js";

const files = {
  "main.js":
    'import { checkFits } from "./checks.js"; console.log(JSON.stringify(await checkFits()));',
};
const WORKS = { threads: Math.min(availableParallelism(), 8), variance: 8, asyncMatches: true };

test.each(["OLDEST_NODE", "CURRENT_NODE"])(
  "runs in %s, also with no code from strings, and exits by itself",
  (node) => {
    const { run } = consumer({ files });
    for (const flags of [[], ["--disallow-code-generation-from-strings"]]) {
      expect(JSON.parse(run(process.env[node], ...flags, "main.js"))).toEqual(WORKS);
    }
  },
);

test("builds itself when installed from the repository", () => {
  const { run } = consumer({ files, from: `git+${pathToFileURL(root)}` });
  expect(JSON.parse(run("node", "main.js"))).toEqual({ ...WORKS, threads: expect.any(Number) });
});

test("is clean by publint and are-the-types-wrong", () => {
  const { tool } = consumer({ packages: ["publint@0.3", "@arethetypeswrong/cli@0.18"] });
  expect(tool("publint", "run", inject("tarball"), "--strict")).toContain("All good");
  // The package is ES modules only, so `require` is no use case.
  const report = tool("attw", inject("tarball"), "--ignore-rules", "cjs-resolves-to-esm");
  expect(report).toContain("No problems found");
});

test.each(["nodenext", "preserve"])(
  "compiles in a strict TypeScript project with module %s",
  (module) => {
    const compilerOptions = {
      module,
      target: "es2022",
      strict: true,
      exactOptionalPropertyTypes: true,
      noEmit: true,
      types: [],
    };
    const source = `
    import { FactorAnalysis, ICA, loadModel, Matrix, PCA, SparseCoding, type Report } from "linear-factors";
    import { createSeparatorNode, separateAsync } from "linear-factors/audio";
    import { denoise } from "linear-factors/image";
    const rows = [[1, 2], [3, null]];
    export const scores: Matrix = PCA.fit(rows, { nComponents: "mle" }).transform([1, 2]);
    export const rmsea: number | undefined = FactorAnalysis.fit(rows, { rotation: "geomin" }).fitIndices.rmsea;
    export const report: Report = (await ICA.fitAsync(rows, { onProgress: (step) => step.snapshot().unmixing })).report;
    const model = loadModel("{}");
    export const codes = model instanceof SparseCoding && model.inverseTransform(model.transform(rows));
    export const clean: ImageData = denoise(new ImageData(8, 8)).image;
    export const sources: Float32Array[] = (await separateAsync(new AudioBuffer({ length: 1, sampleRate: 8000 }))).sources;
    export const node: AudioNode = await createSeparatorNode(new AudioContext(), { mixing: "room" });
    // @ts-expect-error: there is no such option.
    PCA.fit(rows, { n_components: 2 });`;
    const { tool } = consumer({
      packages: ["typescript@5"],
      files: { "main.ts": source, "tsconfig.json": JSON.stringify({ compilerOptions }) },
    });
    expect(tool("tsc")).toBe("");
  },
);

test("costs a page at most 300 KB, compressed", () => {
  const dist = join(consumer().folder, "node_modules", "linear-factors", "dist");
  const size = (name) => brotliCompressSync(readFileSync(join(dist, name))).length;
  const scripts = readdirSync(dist)
    .filter((name) => name.endsWith(".js"))
    .map(size);
  expect(
    Math.max(size("simd.wasm"), size("relaxed-simd.wasm")) + scripts.reduce((a, b) => a + b),
  ).toBeLessThanOrEqual(300_000);
});

test("would be published with its binaries, licence and notices, and no sources", () => {
  const printed = execFileSync("npm", ["publish", "--dry-run", "--force", "--json"], {
    cwd: root,
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
  });
  const summary = JSON.parse(printed);
  const listed = (summary["linear-factors"] ?? summary).files;
  expect(
    listed
      .map(({ path }) => path)
      .filter((path) => !path.startsWith("dist/"))
      .sort(),
  ).toEqual(["CHANGELOG.md", "LICENSE", "README.md", "THIRD_PARTY_NOTICES.md", "package.json"]);
  expect(listed.filter(({ path, size }) => path.endsWith(".wasm") && size > 0)).toHaveLength(4);
});
