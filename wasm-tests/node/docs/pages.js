// The Markdown pages, as the tests of their examples and links see them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { root } from "../../../scripts/lib/shell.js";

/** Paths from the repository's root. */
export function pagesIn(folder, { recursive = false } = {}) {
  const names = readdirSync(join(root, folder), { recursive });
  return names.filter((name) => name.endsWith(".md")).map((name) => join(folder, name));
}

export const readPage = (page) => readFileSync(join(root, page), "utf8");

/** The tokens of the given types, at any depth, in reading order. */
export function tokensOf(markdown, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(markdown), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}
