import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { root } from "../../../scripts/lib/shell.js";
import { expectClaims, PAGES, programOf, programsIn } from "./examples.js";
import { readPage, tokensOf } from "./pages.js";

/** In a process of its own, as a reader would run it: it must warn of nothing, and end by itself. */
async function check(program) {
  const args = ["--input-type=module", "--eval", program.source];
  const cwd = join(root, "docs"); // Where "./samples.js" is.
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd });
  expect(stderr).toBe("");
  expectClaims(program, stdout);
}

test.each(programsIn("js"))("the examples in %s give what they claim", (_, program) =>
  check(program),
);

test("no example escapes the tests under another name for its language", () => {
  const known = ["js", "js browser", "sh", "text", "json", "html"];
  const others = PAGES.filter((page) =>
    tokensOf(readPage(page), "code").some(({ lang }) => !known.includes(lang)),
  );
  // Its sketches need a bundler or a host, and the release suite tries those.
  expect(others).toEqual(["docs/bundlers.md"]);
});

describe("the check of an example", () => {
  const checkCode = (code) => check(programOf(`\`\`\`js\n${code}\n\`\`\`\n`, "js"));

  test("accepts a number that is right to its last decimal", () =>
    checkCode("Float64Array.of(Math.PI, 2); // → [3.14, 2]"));

  test.each([
    ["a wrong last decimal", "Math.PI; // → 3.15"],
    ["a claim that is never reached", "if (false) {\n1; // → 1\n}"],
  ])("fails on %s", (_, code) => expect(checkCode(code)).rejects.toThrow(/to deeply equal/));
});
