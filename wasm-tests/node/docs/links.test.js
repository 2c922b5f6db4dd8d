import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../../scripts/lib/shell.js";
import { pagesIn, readPage, tokensOf } from "./pages.js";

const PAGES = [...pagesIn("."), ...pagesIn("docs", { recursive: true })];

/** As GitHub names headings: a repeated name gets -1, -2 and so on. */
function anchorsOf(markdown) {
  const anchors = new Set(Array.from(markdown.matchAll(/<a id="([^"]+)"/g), ([, id]) => id));
  const uses = new Map();
  for (const { text } of tokensOf(markdown, "heading")) {
    const words = text.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "");
    const name = words.replaceAll(" ", "-");
    const earlier = uses.get(name) ?? 0;
    anchors.add(earlier ? `${name}-${earlier}` : name);
    uses.set(name, earlier + 1);
  }
  return anchors;
}

const ANCHORS = new Map(PAGES.map((page) => [page, anchorsOf(readPage(page))]));

function linksOf(page) {
  const hrefs = tokensOf(readPage(page), "link", "image").map(({ href }) => href);
  return hrefs.filter((href) => !/^[a-z]+:/.test(href));
}

function resolves(page, href) {
  const [path, anchor] = decodeURI(href).split("#");
  const target = path ? join(dirname(page), path) : page;
  return anchor ? ANCHORS.get(target)?.has(anchor) : existsSync(join(root, target));
}

test.each(PAGES)("every relative link in %s resolves, with its anchor", (page) => {
  expect(linksOf(page).filter((href) => !resolves(page, href))).toEqual([]);
});

test("the README links to every page under docs/", () => {
  expect(linksOf("README.md")).toEqual(
    expect.arrayContaining([...pagesIn("docs"), ...pagesIn("docs/recipes")]),
  );
});
