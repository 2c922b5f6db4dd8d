// One Markdown file of the repository as a page of the manual.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { Marked, Renderer, type Token, type Tokens } from "marked";
import { getHeadingList, gfmHeadingId } from "marked-gfm-heading-id";
import { highlight } from "../../kit/programs/highlight.ts";

export const REPOSITORY = join(import.meta.dirname, "../../..");

/** What the search finds: a heading and the words under it. */
export interface Section {
  url: string;
  page: string;
  heading: string;
  text: string;
}

export interface Page {
  title: string;
  html: string;
  tokens: Token[];
  sections: Section[];
  /** The Markdown files and pictures that it refers to, from the repository's root. */
  refersTo: string[];
}

/** Every file lies directly in /docs/, so that one built template serves all pages. */
export function addressOf(path: string): string {
  if (path === "README.md") return "index.html";
  const name = path.startsWith("docs/") ? path.slice("docs/".length) : posix.basename(path);
  return name.replace("/README", "").replace(/\.md$/, ".html").replaceAll("/", "-").toLowerCase();
}

function wordsOf(token: Token): string {
  if (token.type === "html") return "";
  const { header, rows } = token as Tokens.Table;
  if (rows)
    return [header, ...rows]
      .flat()
      .flatMap((cell) => [...cell.tokens.map(wordsOf), " "])
      .join("");
  if ("items" in token) return token.items.map(wordsOf).join(" ");
  if ("tokens" in token && token.tokens) return token.tokens.map(wordsOf).join("");
  return "text" in token ? token.text : " ";
}

function sectionsOf(tokens: Token[], address: string): Section[] {
  const ids = getHeadingList().map(({ id }) => id);
  const sections: Section[] = [];
  for (const token of tokens) {
    const last = sections.at(-1);
    const words = wordsOf(token);
    const id = token.type === "heading" && ids.shift();
    if (token.type === "heading" && token.depth <= 3) {
      const url = last ? `${address}#${id}` : address;
      sections.push({ url, page: last?.page ?? words, heading: words, text: "" });
    } else if (last) last.text = `${last.text} ${words}`.replace(/\s+/g, " ").trim();
  }
  return sections;
}

export function typesetPage(path: string): Page {
  const refersTo: string[] = [];
  const plain = Renderer.prototype;
  const isManual = !path.startsWith("docs/reference/");

  /** Nothing for a file that the site does not hold, such as a source file. */
  function addressFor(href: string): string | undefined {
    if (/^([a-z]+:|#)/.test(href)) return href;
    const [file, anchor] = href.split("#");
    if (!/\.(md|png|svg|webp)$/.test(file)) return undefined;
    const target = posix.join(posix.dirname(path), file);
    refersTo.push(target);
    return addressOf(target) + (anchor ? `#${anchor}` : "");
  }

  const marked = new Marked(gfmHeadingId(), {
    renderer: {
      link(token) {
        const href = addressFor(token.href);
        if (!href) return this.parser.parseInline(token.tokens);
        return plain.link.call(this, { ...token, href });
      },
      image(token) {
        return plain.image.call(this, { ...token, href: addressFor(token.href) ?? "" });
      },
      table(token) {
        return `<div class="scroll-x" tabindex="0">${plain.table.call(this, token)}</div>`;
      },
      code({ text, lang = "" }) {
        if (!/^(js|ts)\b/.test(lang)) return false;
        const runs = lang === "js" && isManual ? " data-runs" : "";
        return `<pre tabindex="0"${runs}><code>${highlight(text)}</code></pre>`;
      },
    },
  });
  const markdown = readFileSync(join(REPOSITORY, path), "utf8");
  const html = marked.parse(markdown, { async: false });
  const tokens = marked.lexer(markdown);
  const sections = sectionsOf(tokens, addressOf(path));
  return { title: sections[0].page, html, tokens, sections, refersTo };
}
