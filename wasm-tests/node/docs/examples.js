// Turns the examples of a page into a program, and checks what their comments claim.
//
// A claim is a line `expression; // → value`. A number with decimals must be right to those
// decimals, and anything else exactly. A typed array is written as an array.
import { expect } from "vitest";
import { pagesIn, readPage, tokensOf } from "./pages.js";

const CLAIM = /^(.+); \/\/ → (.+)$/;
const STRING_OR_DECIMAL = /"(?:[^"\\]|\\.)*"|-?\d+\.(\d+)/g;

/** The program prints what it saw after this mark. */
export const MARK = "Observed: ";

const PRELUDE =
  "const observations = []; const observe = (line, value) => observations.push([line, " +
  "JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? Array.from(part) : part))]);";
const POSTLUDE = `console.log(${JSON.stringify(MARK)} + JSON.stringify(observations));`;

export const PAGES = ["README.md", ...pagesIn("docs", { recursive: true })].filter(
  (page) => !page.startsWith("docs/reference/"),
);

/** The blocks fenced as `lang`, as one module in which each line keeps its number in the page. */
export function programOf(markdown, lang) {
  const lines = [];
  const claims = new Map();
  let position = 0;
  for (const block of tokensOf(markdown, "code").filter((token) => token.lang === lang)) {
    position = markdown.indexOf(block.raw, position) + 1;
    if (position === 0) throw new Error(`An example must not be indented:\n${block.raw}`);
    const fence = markdown.slice(0, position).split("\n").length;
    block.text.split("\n").forEach((code, i) => {
      const line = fence + 1 + i;
      const [, expression, value] = code.match(CLAIM) ?? [];
      if (!value && code.includes("→")) throw new Error(`Line ${line} is not a valid claim.`);
      if (value) claims.set(line, value);
      lines[line - 1] = value ? `observe(${line}, ${expression});` : code;
    });
  }
  return lines.length > 0 && { source: `${PRELUDE}${lines.join("\n")}\n${POSTLUDE}`, claims };
}

/** `[page, program]` for each page that has such blocks. */
export function programsIn(lang) {
  const programs = PAGES.map((page) => [page, programOf(readPage(page), lang)]);
  return programs.filter(([, program]) => program);
}

function matcherFor(claim) {
  const source = claim.replace(STRING_OR_DECIMAL, (token, decimals) =>
    decimals ? `expect.closeTo(${token}, ${decimals.length})` : token,
  );
  return new Function("expect", `return (${source});`)(expect);
}

/** Every claim must have been reached, and must have held each time. */
export function expectClaims({ claims }, printed) {
  const observations = JSON.parse(printed.split(MARK)[1]);
  const seen = {};
  const claimed = {};
  for (const [line, claim] of claims) {
    const values = observations.filter(([at]) => at === line);
    seen[`line ${line}`] = values.map(([, json]) => JSON.parse(json));
    claimed[`line ${line}`] = new Array(values.length || 1).fill(matcherFor(claim));
  }
  expect(seen).toEqual(claimed);
}
