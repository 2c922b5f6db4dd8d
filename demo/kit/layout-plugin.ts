import type { Plugin } from "vite";

/** The pages other than the front one, by folder. */
export const SECTIONS = {
  lesson: "Lesson",
  audio: "Audio",
  image: "Image",
  signals: "Signals",
  table: "Table",
  docs: "Docs",
};

const HEAD = `<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<meta name="color-scheme" content="light dark" />
<link rel="icon" href="/favicon.svg" />
<link rel="stylesheet" href="/kit/site.css" />`;

function header(home: string, current: string): string {
  const links = Object.entries(SECTIONS).map(
    ([folder, name]) =>
      `<a href="${home}${folder}/"${folder === current ? ' aria-current="page"' : ""}>${name}</a>`,
  );
  return `<header class="site-header">
  <a class="skip-link" href="#main">Skip to the content</a>
  <a class="site-name" href="${home}"><img src="/favicon.svg" alt="" width="22" height="22" />linear-factors</a>
  <nav aria-label="Pages">${links.join("")}</nav>
</header>`;
}

function footer(home: string): string {
  return `<footer class="site-footer">
  <p>Everything is computed in your browser. Nothing you record or open leaves your device.</p>
  <p>MIT licence · <a href="${home}#credits">Credits for the samples</a></p>
</footer>`;
}

/** Fills in a page's `<!-- site:head -->`, `<!-- site:header -->` and `<!-- site:footer -->`. */
export function layout(): Plugin {
  return {
    name: "site-layout",
    transformIndexHtml: {
      order: "pre",
      handler(html, { path }) {
        const folders = path.split("/").slice(1, -1);
        const home = "../".repeat(folders.length) || "./";
        return html
          .replace("<!-- site:head -->", HEAD)
          .replace("<!-- site:header -->", header(home, folders[0]))
          .replace("<!-- site:footer -->", footer(home));
      },
    },
  };
}
