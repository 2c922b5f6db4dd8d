import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/javascript";

/** The classes that programs.css colours. */
const COLOURED = /tok-(keyword|string|comment|number|bool)/;

/** JavaScript as HTML, in the editor's colours. For the build, so that a page needs no script. */
export function highlight(code: string): string {
  let html = "";
  function put(text: string, classes: string): void {
    const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const name = text.startsWith("// →") ? "tok-claim" : COLOURED.exec(classes)?.[0];
    html += name ? `<span class="${name}">${escaped}</span>` : escaped;
  }
  highlightCode(code, parser.parse(code), classHighlighter, put, () => (html += "\n"));
  return html;
}
