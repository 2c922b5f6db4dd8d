// The package in each Node, from the repository, and as it would be published.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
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
  const { run } = consumer({
    files,
    from: `git+${pathToFileURL(root)}`,
    flags: ["--allow-git=root"],
  });
  expect(JSON.parse(run("node", "main.js"))).toEqual({ ...WORKS, threads: expect.any(Number) });
});

test("is clean by publint and are-the-types-wrong", () => {
  const { tool } = consumer({ packages: ["publint@0.3", "@arethetypeswrong/cli@0.18"] });
  expect(tool("publint", "run", inject("tarball"), "--strict")).toContain("All good");
  // The package is ES modules only, so `require` is no use case.
  const report = tool("attw", inject("tarball"), "--ignore-rules", "cjs-resolves-to-esm");
  expect(report).toContain("No problems found");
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
  const entries = readdirSync(join(root, "web", "entries"));
  expect(listed.filter(({ path }) => path.endsWith(".wasm"))).toHaveLength(4 * entries.length);
});
