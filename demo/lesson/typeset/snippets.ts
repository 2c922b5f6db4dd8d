import { readFileSync } from "node:fs";
import { join } from "node:path";
import { highlight } from "../../kit/programs/highlight.ts";

const read = (path: string) => readFileSync(join(import.meta.dirname, "..", path), "utf8").trim();

const block = (code: string, attributes = "") =>
  `<pre tabindex="0" ${attributes}><code>${highlight(code)}</code></pre>`;

/** A program of snippets/, as HTML. Its `// →` comments are its output, which a test checks. */
export function snippet(name: string): string {
  return block(read(`snippets/${name}.js`), 'class="snippet"');
}

/** A program of exercises/ that is yet to be mended, and its solution, folded away. */
export function exercise(name: string): string {
  return `${block(read(`exercises/${name}.js`), `class="exercise" data-check="${name}"`)}
<details class="solution"><summary>One solution</summary>${block(read(`exercises/${name}.solved.js`))}</details>`;
}
