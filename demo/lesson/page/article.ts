// The lesson's page: its figures, and its programs.
import { makeRunnable } from "../../kit/programs/runnable.ts";
import { keepPlace } from "./place.ts";
import { offerPrinting } from "./printing.ts";

const startWorker = () =>
  new Worker(new URL("../exercises/worker.ts", import.meta.url), { type: "module" });

for (const block of document.querySelectorAll<HTMLElement>("pre.snippet, pre.exercise")) {
  makeRunnable(block, { startWorker, check: block.dataset.check });
}
keepPlace();
offerPrinting();
