import { readFileSync } from "node:fs";
import { join } from "node:path";

const TOKENS =
  /(?<output>\/\/ →.*)|(?<comment>\/\/.*)|(?<string>"[^"]*")|(?<keyword>\b(?:import|from|await|const|for|of|return)\b)/g;

function highlight(code: string): string {
  const escaped = code.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return escaped.replace(TOKENS, (text, ...rest) => {
    const groups: Record<string, string | undefined> = rest.at(-1);
    const kind = Object.keys(groups).find((name) => groups[name]);
    return `<span class="code-${kind}">${text}</span>`;
  });
}

/** A program of snippets/, as HTML. Its `// →` comments are its output, which a test checks. */
export function snippet(name: string): string {
  const code = readFileSync(join(import.meta.dirname, "../snippets", `${name}.js`), "utf8");
  return `<pre class="snippet" tabindex="0" data-snippet="${name}"><code>${highlight(code.trim())}</code></pre>`;
}
