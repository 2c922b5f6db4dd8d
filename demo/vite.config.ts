import { join } from "node:path";
import { defineConfig } from "vite";
import { manual } from "./docs/typeset/plugin.ts";
import { isolation } from "./kit/isolation-plugin.ts";
import { layout, SECTIONS } from "./kit/layout-plugin.ts";
import { lesson } from "./lesson/typeset/plugin.ts";

const PAGES = ["", ...Object.keys(SECTIONS)].map((folder) =>
  join(import.meta.dirname, folder, "index.html"),
);

/** Isolation lets the package use threads. Neither header keeps a page out of another's iframe. */
const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export default defineConfig({
  base: "./",
  appType: "mpa",
  plugins: [lesson(), layout(), isolation(), manual()],
  server: { headers },
  preview: { headers },
  worker: { format: "es" },
  build: {
    target: "es2022",
    emptyOutDir: true,
    // A worker or worklet inlined as a data: URL has no origin, and cannot load anything.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: { input: PAGES },
  },
});
