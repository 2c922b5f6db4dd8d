import { find } from "../kit/dom.ts";
import { makeRunnable, type Runnable } from "../kit/programs/runnable.ts";
import { offerSearch } from "./search.ts";

const startWorker = () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });

// A page's examples are one program, so each runs after those above it.
const examples: Runnable[] = [];
document.querySelectorAll<HTMLElement>("pre[data-runs]").forEach((block, i) => {
  const before = () => examples.slice(0, i).map(({ code }) => code);
  examples.push(makeRunnable(block, { startWorker, before, label: `Example ${i + 1}` }));
});

offerSearch(find("#query"), find("#found"), find("#results"));

// Where the contents stand above the page, they start folded.
const contents = find<HTMLDetailsElement>("#contents");
const beside = matchMedia("(min-width: 56rem)");
contents.open = beside.matches;
beside.addEventListener("change", () => (contents.open = beside.matches));
