import katex from "katex";
import type { TokenizerAndRendererExtension } from "marked";

const coloured = (symbol: string, tex: string) => `{\\htmlClass{sym-${symbol}}{${tex}}}`;

/** The template's symbols, in the colours that the figures give them. */
const MACROS = {
  "\\x": coloured("x", "x"),
  "\\xhat": coloured("x", "\\hat x"),
  "\\W": coloured("w", "W"),
  "\\w": coloured("w", "w"),
  "\\h": coloured("h", "h"),
  "\\b": coloured("b", "b"),
  "\\eps": coloured("noise", "\\varepsilon"),
  "\\noise": coloured("noise", "\\sigma^2"),
  "\\Noise": coloured("noise", "\\Psi"),
  "\\own": coloured("noise", "\\psi"),
  "\\named": "\\underset{\\htmlClass{name}{\\text{#2}}}{\\vphantom{\\big(}#1}",
  "\\T": "^{\\top}",
  "\\E": "\\operatorname{E}",
  "\\Cov": "\\operatorname{Cov}",
  "\\Normal": "\\mathcal{N}",
};

function typeset(tex: string): string {
  return katex.renderToString(tex, {
    macros: { ...MACROS },
    trust: ({ command }) => command === "\\htmlClass",
    strict: (code) => (code === "htmlExtension" ? "ignore" : "error"),
  });
}

/**
 * `$$ … $$`. KaTeX's display mode never breaks a line, so these are set in pieces that can wrap on a
 * narrow screen: first at each `\qquad`, and then where the source has a new line.
 */
export const displayFormula: TokenizerAndRendererExtension = {
  name: "displayFormula",
  level: "block",
  tokenizer(source) {
    const match = /^\$\$\n([^$]+)\n\$\$/.exec(source);
    return match ? { type: "displayFormula", raw: match[0], tex: match[1] } : undefined;
  },
  renderer({ tex }) {
    // The empty group keeps the space around a sign that continues the line before.
    const piece = (line: string, index: number) =>
      typeset(`{\\displaystyle ${index > 0 ? "{}" : ""}${line}}`);
    const parts = (tex as string)
      .split("\\qquad")
      .map((part) => `<span>${part.trim().split("\n").map(piece).join("<wbr />")}</span>`);
    return `<div class="equation">${parts.join("")}</div>`;
  },
};

/** `$ … $`, kept on one line with the punctuation that follows it. */
export const inlineFormula: TokenizerAndRendererExtension = {
  name: "inlineFormula",
  level: "inline",
  start: (source) => source.indexOf("$"),
  tokenizer(source) {
    const match = /^\$([^$]+)\$([.,;:?)]*)/.exec(source);
    if (!match) return undefined;
    return { type: "inlineFormula", raw: match[0], tex: match[1], punctuation: match[2] };
  },
  renderer: ({ tex, punctuation }) => `<span class="formula">${typeset(tex)}${punctuation}</span>`,
};
