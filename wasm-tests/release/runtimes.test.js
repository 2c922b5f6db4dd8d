// The tarball outside browsers and plain Node: in Deno and Bun, through require(), and under Jest.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { expect, test } from "vitest";
import { consumer } from "./support/consumer.js";

const WORKS = { threads: Math.min(availableParallelism(), 8), variance: 8, asyncMatches: true };
const MAIN =
  'import { checkFits } from "./checks.js"; console.log(JSON.stringify(await checkFits()));';

const RUNTIMES = [
  ["DENO", ["run", "--allow-read"]],
  ["BUN", ["run"]],
];

test.each(RUNTIMES)("runs in %s, with threads, and exits by itself", (program, args) => {
  const { run } = consumer({ files: { "main.js": MAIN } });
  expect(JSON.parse(run(process.env[program], ...args, "main.js"))).toEqual(WORKS);
});

test.each(RUNTIMES)("in %s, threads can change, and an aborted fit stops", (program, args) => {
  const main = readFileSync(new URL("apps/stopping.js", import.meta.url), "utf8");
  const { run } = consumer({ files: { "main.js": main } });
  const outcome = JSON.parse(run(process.env[program], ...args, "main.js"));
  expect(outcome).toEqual({ distinctResults: 1, ending: "TimeoutError", isIdle: true });
});

test.each(["OLDEST_NODE", "CURRENT_NODE"])("require() gives what import does, in %s", (node) => {
  const main = `
    const { PCA } = require("linear-factors");
    const small = require("linear-factors/pca");
    require("./checks.js").checkFits().then(async (outcome) => {
      const isSame = [small, await import("linear-factors")].every((one) => one.PCA === PCA);
      console.log(JSON.stringify({ ...outcome, isSame }));
    });`;
  const { run } = consumer({ files: { "main.cjs": main } });
  expect(JSON.parse(run(process.env[node], "main.cjs"))).toEqual({ ...WORKS, isSame: true });
});

test("runs under Jest with --experimental-vm-modules, also in jsdom and from CommonJS", () => {
  const check = `test("fits", async () => {
    const { checkFits } = await import("./checks.js");
    expect(await checkFits()).toEqual(${JSON.stringify(WORKS)});
  }, 120_000);`;
  const { run } = consumer({
    packages: ["jest@30", "jest-environment-jsdom@30"],
    files: { "module.test.js": check, "script.test.cjs": check },
  });
  for (const environment of ["node", "jsdom"]) {
    const jest = ["node_modules/jest/bin/jest.js", "--runInBand", "--json", "--env", environment];
    const printed = run(process.env.CURRENT_NODE, "--experimental-vm-modules", ...jest);
    expect(JSON.parse(printed)).toMatchObject({ success: true, numPassedTests: 2 });
  }
});
