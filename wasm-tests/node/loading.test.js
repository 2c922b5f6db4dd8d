// Entry points, `init`, and hosts that differ from the usual. Each test has a process of its own.
import * as root from "linear-factors";
import * as pca from "linear-factors/pca";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { expectError } from "../support/calls.js";
import { inNewProcess } from "../support/process.js";

/** `asked` lists the binaries that `spy` was asked for, without their build. */
const PRELUDE = `
  const fs = process.getBuiltinModule("fs");
  const rows = [[0, 0], [2, 0]];
  const picture = { width: 24, height: 24, data: Uint8Array.from({ length: 576 }, (_, i) => (i * i) % 251) };
  const asked = [];
  const spy = (file) => void asked.push(file.replace("relaxed-", ""));
  const attempt = async (action) => { try { return await action(); } catch (error) { return error.code + ": " + error.message; } };
  const print = (...values) => values.forEach((value) => console.log(JSON.stringify(value)));`;
const printed = (script) => inNewProcess(PRELUDE + script).map((line) => JSON.parse(line));
const refusal = (message) => expect.stringMatching(new RegExp(`^not-initialized: .*${message}`));

const ENTRIES = readdirSync("web/entries").map((file) => file.replace(".ts", ""));

describe("an entry point", () => {
  test.each(ENTRIES)("%s is exported with its types, and loads its own binary alone", (name) => {
    const [path, prefix] = name === "index" ? ["", ""] : [`/${name}`, `${name}-`];
    const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
    expect(readFileSync(exports[`.${path}`].types, "utf8")).toContain("common.js");
    const script = `
      import { init } from "linear-factors${path}";
      await init({ wasm: spy });
      print(asked);`;
    expect(printed(script)).toEqual([[`${prefix}simd.wasm`]]);
  });

  test("/pca has the root's classes, and all their calls work on its binary", () => {
    const { loadModel, ...shared } = pca;
    for (const [name, value] of Object.entries(shared)) expect(value, name).toBe(root[name]);
    const ica = root.ICA.fromParameters({ loadings: [[1]] }).toJSON();
    expectError(() => loadModel(ica), "format", /import loadModel from "linear-factors"/);

    const script = `
      import { loadModel, Moments, PCA } from "linear-factors/pca";
      const model = loadModel((await PCA.fitAsync(rows)).toJSON());
      const moments = new Moments().add(rows).merge(new Moments().add(rows));
      print(model.inverseTransform(model.transform([3, 0])).get(0, 0), PCA.fit(moments).mean[0]);
      print(Object.values(PCA.declared.operations).map(({ binding }) => binding));`;
    const [value, mean, bindings] = printed(script);
    expect([value, mean]).toEqual([3, 1]);
    const entry = readFileSync("dist/pca.js", "utf8");
    for (const binding of bindings) expect(entry).toContain(binding);
  });

  test("is not loaded where the root's binary holds all that it needs", () => {
    const script = `
      import { init, PCA } from "linear-factors/pca";
      import "linear-factors";
      await init({ wasm: spy });
      print(asked, PCA.fit(rows).mean[0]);`;
    expect(printed(script)).toEqual([["simd.wasm"], 1]);
  });

  test("that is imported after init() needs init() again, and the error says so", () => {
    const script = `
      import { init } from "linear-factors";
      await init({ wasm: spy });
      const { extractPatches } = await import("linear-factors/image");
      print(await attempt(() => extractPatches(picture)));
      await init();
      print(extractPatches(picture, { count: 3 }).rows, asked);`;
    expect(printed(script)).toEqual([
      refusal("linear-factors/image has not been loaded.*init\\(\\)` again"),
      3,
      ["simd.wasm", "image-simd.wasm"],
    ]);
  });

  test("/image serves the models that it returns, without the root", () => {
    const script = `
      import { extractPatches, learnAtomsAsync } from "linear-factors/image";
      const model = await learnAtomsAsync([picture], { nComponents: 4, maxIterations: 2, onWarning() {} });
      const patches = extractPatches(picture, { count: 3 });
      const codes = await model.transformAsync(patches);
      print(model.inverseTransform(codes).rows, model.impute(patches).rows, model.sample(3).rows);`;
    expect(printed(script)).toEqual([3, 3, 3]);
  });
});

describe("init", () => {
  const imports = 'import { init, loadModel, Matrix, PCA } from "linear-factors";';
  const withImage = `${imports} import { extractPatches } from "linear-factors/image";`;

  test("is needed by sync calls, and not by Matrix or loadModel; an async call runs all of it", () => {
    const saved = JSON.stringify(root.PCA.fromParameters({ loadings: [[1]] }));
    const script = `${withImage}
      print(Matrix.from(rows).rows, loadModel(${saved}).nComponents, await attempt(() => PCA.fit(rows)));
      print((await PCA.fitAsync(rows)).transform([3, 0]).get(0, 0), extractPatches(picture, { count: 3 }).rows);`;
    expect(printed(script)).toEqual([2, 1, refusal("`await init\\(\\)` first"), 2, 3]);
  });

  test("takes a binary's bytes, after a failure too, and finds the files that it is not given", () => {
    const script = `${withImage}
      print(await attempt(() => init({ wasm: () => "no-such-file.wasm" })));
      print(await init({ wasm: { "simd.wasm": fs.readFileSync("dist/simd.wasm") } }), await init({ threads: 1 }));
      print(extractPatches(picture, { count: 3 }).rows);`;
    const result = { build: "simd", threads: 1 };
    expect(printed(script)).toEqual([refusal("simd.wasm could not be loaded"), result, result, 3]);
  });

  test("finds a file that the package lacks beside one that it is given", () => {
    const folder = mkdtempSync(join(tmpdir(), "linear-factors-scripts-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const filter = (path) => !/\.wasm$|types$/.test(path);
    for (const name of ["dist", "package.json"])
      cpSync(name, join(folder, name), { recursive: true, filter });
    const script = `
      import { extractPatches, init } from ${JSON.stringify(join(folder, "dist", "image.js"))};
      await init({ wasm: { "simd.wasm": "dist/simd.wasm" } });
      print(extractPatches(picture, { count: 3 }).rows);`;
    expect(printed(script)).toEqual([3]);
  });

  test("refuses the binary of another entry point, and keeps what it had", () => {
    const script = `${imports}
      await init();
      print(await attempt(() => init({ wasm: () => "dist/audio-simd.wasm" })));
      print(PCA.fit(rows).mean[0], (await PCA.fitAsync(rows)).mean[0]);`;
    expect(printed(script)).toEqual([refusal("binary of another entry point"), 1, 1]);
  });

  test("takes over from an async call that has begun to load, even if that never ends", () => {
    const script = `${imports}
      const { compile } = WebAssembly;
      WebAssembly.compile = () => new Promise(() => {});
      const fitting = PCA.fitAsync(rows);
      await new Promise(setImmediate);
      WebAssembly.compile = compile;
      await init({ wasm: spy });
      print(asked, (await fitting).mean[0]);`;
    expect(printed(script)).toEqual([["simd.wasm"], 1]);
  });

  test("takes new files after a load, and compiles the same ones only once", () => {
    const script = `${imports}
      await PCA.fitAsync(rows);
      const { compile } = WebAssembly;
      let count = 0;
      WebAssembly.compile = (bytes) => (count++, compile(bytes));
      for (let i = 0; i < 3; i++) await init({ wasm: { "simd.wasm": new URL(import.meta.resolve("linear-factors/simd.wasm")) } });
      print(count, (await PCA.fitAsync(rows)).mean[0]);`;
    expect(printed(script)).toEqual([1, 1]);
  });
});

describe("a host", () => {
  const imports = 'import { init, PCA } from "linear-factors/pca";';

  test("without SIMD is told so", () => {
    const script = `${imports} WebAssembly.validate = () => false; print(await attempt(init));`;
    expect(printed(script)).toEqual([refusal("needs WebAssembly with SIMD.*Chrome 100")]);
  });

  test("that forbids compiling, and has no files or workers, passes a compiled module", () => {
    const script = `${imports}
      const module = new WebAssembly.Module(fs.readFileSync("dist/pca-simd.wasm"));
      const { instantiate } = WebAssembly;
      const forbid = () => { throw new WebAssembly.CompileError("Code generation is disallowed"); };
      Object.assign(WebAssembly, { compile: forbid, validate: forbid, Module: forbid });
      WebAssembly.instantiate = (source, imports) => (source === module ? instantiate(source, imports) : forbid());
      Object.defineProperty(globalThis, "process", { value: undefined });
      await init({ wasm: { "pca-simd.wasm": module } });
      print(PCA.fit(rows).mean[0], await attempt(() => PCA.fitAsync(rows)));`;
    expect(printed(script)).toEqual([1, refusal("no workers.*sync calls")]);
  });

  test("that is a Node without getBuiltinModule is told which versions work", () => {
    const script = `${imports} delete process.getBuiltinModule; print(await attempt(init));`;
    expect(printed(script)).toEqual([refusal("This is Node .*20.16.*22.3 or later.$")]);
  });
});
