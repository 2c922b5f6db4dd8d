import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Plugin } from "vite";

/** Adds the service worker of isolation.ts. It lies at the top, so that it may take any scope. */
export function isolation(): Plugin {
  const path = createRequire(import.meta.url).resolve("coi-serviceworker/coi-serviceworker.js");
  return {
    name: "site-isolation",
    generateBundle() {
      this.emitFile({ type: "asset", fileName: "isolation-worker.js", source: readFileSync(path) });
    },
  };
}
