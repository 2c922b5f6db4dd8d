// The manual is the README and all that can be reached from it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Token, Tokens } from "marked";
import { addressOf, type Page, REPOSITORY, typesetPage } from "./page.ts";

/** The README's "Documentation": a table of pages under each of its headings. */
function contentsOf(readme: Token[], current: string): string {
  const start = readme.findIndex((token) => token.raw.startsWith("## Documentation"));
  const end = readme.findIndex((token, i) => i > start && token.raw.startsWith("## "));
  const item = (address: string, name: string) =>
    `<li><a href="${address}"${address === current ? ' aria-current="page"' : ""}>${name}</a></li>`;
  const tables = readme.slice(start, end).filter((token) => token.type === "table");
  const groups = (tables as Tokens.Table[]).map(({ header, rows }) => {
    const links = rows.map(([cell]) => cell.tokens[0] as Tokens.Link);
    const items = links.map(({ href, text }) => item(addressOf(href), text));
    return `<p class="eyebrow">${header[0].text}</p><ul>${items.join("")}</ul>`;
  });
  return `<ul>${item("index.html", "Overview")}</ul>${groups.join("")}`;
}

/** Each file of /docs/ by its name. The pages are `template`, filled in. */
export function typesetManual(template: string): Map<string, string | Uint8Array> {
  const files = new Map<string, string | Uint8Array>();
  const pages = new Map<string, Page>();
  const paths = new Set(["README.md"]);
  for (const path of paths) {
    if (!path.endsWith(".md")) {
      files.set(addressOf(path), readFileSync(join(REPOSITORY, path)));
      continue;
    }
    const page = typesetPage(path);
    pages.set(addressOf(path), page);
    for (const target of page.refersTo) paths.add(target);
  }

  const readme = pages.get("index.html") as Page;
  for (const [address, page] of pages) {
    const title = page === readme ? "The manual" : page.title;
    const html = template
      .replace("docs:title", () => `${title} · linear-factors`)
      .replace("<!-- docs:contents -->", () => contentsOf(readme.tokens, address))
      .replace("<!-- docs:body -->", () => page.html);
    files.set(address, html);
  }
  const sections = [...pages.values()].flatMap((page) => page.sections);
  return files.set("sections.json", JSON.stringify(sections));
}
