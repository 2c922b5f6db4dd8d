import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { defineConfig } from "vite";
import { layout } from "./kit/layout-plugin.ts";
import { lesson } from "./lesson/typeset/plugin.ts";

const root = import.meta.dirname;

/** Every index.html. `SITE_PAGES=front,audio` limits the build to those top-level pages. */
function findPages(): string[] {
  const wanted = process.env.SITE_PAGES?.split(",");
  return readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((path) => {
      const section = path === "index.html" ? "front" : path.split(/[\\/]/)[0];
      const isPage = basename(path) === "index.html" && section !== "dist";
      return isPage && (wanted?.includes(section) ?? true);
    })
    .map((path) => join(root, path));
}

/** Isolation lets the package use threads. Neither header keeps a page out of another's iframe. */
const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export default defineConfig({
  base: "./",
  appType: "mpa",
  plugins: [lesson(), layout()],
  server: { headers },
  preview: { headers },
  worker: { format: "es" },
  build: {
    target: "es2022",
    emptyOutDir: true,
    // A worker or worklet inlined as a data: URL has no origin, and cannot load anything.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: { input: findPages() },
  },
});
