// The docs' examples that need a browser, fenced as "js browser", on a page with no bundler.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, test } from "vitest";
import { root } from "../../scripts/lib/shell.js";
import { expectClaims, MARK, programsIn } from "../node/docs/examples.js";
import { serve } from "../../support/browsers.js";
import { samplePath } from "../../support/files.js";
import { fakeMicrophone, useSite } from "./support/site.js";

const site = useSite();
let folder;
let server;

function pageWithImportMap() {
  const { name, exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const modules = Object.entries(exports).filter(([, target]) => target.default);
  const imports = Object.fromEntries(modules.map(([path, to]) => [join(name, path), to.default]));
  return `<!doctype html><title>Examples</title><link rel="icon" href="data:,">
    <script type="importmap">${JSON.stringify({ imports })}</script><canvas></canvas>`;
}

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "linear-factors-docs-"));
  cpSync(join(root, "dist"), join(folder, "dist"), { recursive: true });
  cpSync(samplePath("chelsea.png"), join(folder, "photo.png"));
  writeFileSync(join(folder, "index.html"), pageWithImportMap());
  server = await serve(folder);
});
afterAll(async () => {
  await server?.close();
  rmSync(folder, { recursive: true });
});

test.each(programsIn("js browser"))(
  "the browser examples in %s give what they claim",
  async (_, program) => {
    writeFileSync(join(folder, "example.js"), program.source);
    const page = await site.open(server.url, { args: fakeMicrophone(samplePath("english.wav")) });
    const [printed] = await Promise.all([
      page.waitForEvent("console", (message) => message.text().startsWith(MARK)),
      page.evaluate('import("./example.js").then(() => {})'),
    ]);
    expectClaims(program, printed.text());
  },
);
