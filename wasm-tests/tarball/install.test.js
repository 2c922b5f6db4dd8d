// The tarball, installed outside the checkout: in Node, in a page, as types, and against its budgets.
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/lib/shell.js";
import { ISOLATED, outcomeAt, serve } from "../../support/browsers.js";
import { DOWNLOAD_BUDGETS, downloadBytes } from "../../support/downloads.js";
import { consumer } from "../release/support/consumer.js";

const WORKS = { threads: Math.min(availableParallelism(), 8), variance: 8, asyncMatches: true };

test("installs with no warning, runs in Node, and exits by itself", () => {
  const main =
    'import { checkFits } from "./checks.js"; console.log(JSON.stringify(await checkFits()));';
  const { installLog, run } = consumer({ files: { "main.js": main } });
  expect(installLog).not.toMatch(/warn.*(script|engine)/i);
  expect(JSON.parse(run("node", "--disallow-code-generation-from-strings", "main.js"))).toEqual(
    WORKS,
  );
});

/** Opens a cross-origin-isolated page that imports the entry points by name. */
async function visit(script) {
  const dist = "/node_modules/linear-factors/dist";
  const names = Object.keys(DOWNLOAD_BUDGETS).map((entry) => [
    `linear-factors/${entry}`.replace("/index", ""),
    `${dist}/${entry}.js`,
  ]);
  const page = `<!doctype html><title>Consumer</title><link rel="icon" href="data:,">
    <script type="importmap">${JSON.stringify({ imports: Object.fromEntries(names) })}</script>
    <script type="module">${script}</script>`;
  const server = await serve(consumer({ files: { "index.html": page } }).folder, ISOLATED);
  onTestFinished(server.close);
  const outcome = await outcomeAt(server.url);
  return { outcome, binaries: server.requests.filter((path) => path.endsWith(".wasm")) };
}

test("runs in a page, with threads", async () => {
  const { outcome } = await visit(
    'import { checkPage, report } from "./checks.js"; report(checkPage());',
  );
  expect(outcome).toEqual({ ...WORKS, audioMatches: true });
});

test("fetches one small binary for /pca, also where the page has Node's modules, as in Electron", async () => {
  const { outcome, binaries } = await visit(`
    import { PCA } from "linear-factors/pca";
    globalThis.process = { type: "renderer", getBuiltinModule() { throw new Error("Not in a renderer"); } };
    globalThis.outcome = (await PCA.fitAsync([[0], [4]])).explainedVariance[0];`);
  expect(outcome).toBe(8);
  expect(binaries).toEqual([expect.stringMatching(/\/pca-(relaxed-)?simd.wasm$/)]);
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
    export { VariationalAutoencoder } from "linear-factors/autoencoders";
    import { denoise } from "linear-factors/image";
    import { init, PCA as SmallPCA } from "linear-factors/pca";
    await init({ wasm: { "pca-simd.wasm": new WebAssembly.Module(new Uint8Array()) } });
    export const same: typeof PCA = SmallPCA;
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

const ENTRIES = readdirSync(join(root, "web", "entries")).map((file) => file.replace(".ts", ""));

test.each(ENTRIES)("%s costs a page no more than its budget", (entry) => {
  const dist = join(consumer().folder, "node_modules", "linear-factors", "dist");
  // The budgets are a release's, which has the relaxed builds. Without its optimization across
  // files, a download is 2 to 3% larger.
  const allowance = existsSync(join(dist, "relaxed-simd.wasm")) ? 1 : 1.03;
  expect(downloadBytes(dist, entry)).toBeLessThanOrEqual(allowance * DOWNLOAD_BUDGETS[entry]);
});
