import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Marked, type TokenizerAndRendererExtension } from "marked";
import { displayFormula, inlineFormula } from "./formulas.ts";
import { exercise, snippet } from "./snippets.ts";

const FOLDER = join(import.meta.dirname, "../chapters");

export interface LessonFigure {
  id: string;
  title: string;
  html: string;
}

export interface Lesson {
  contents: string;
  chapters: string;
  figures: LessonFigure[];
}

/** Makes the HTML of `::: kind argument`, a body in Markdown, and `:::`. */
type Block = (argument: string, body: string) => string;

function blockExtension(blocks: Record<string, Block>): TokenizerAndRendererExtension {
  return {
    name: "lessonBlock",
    level: "block",
    tokenizer(source) {
      const match = /^::: (\w+) ?(.*)\n([^]*?)^:::$/my.exec(source);
      if (!match) return undefined;
      const [raw, kind, argument, body] = match;
      if (!(kind in blocks)) throw new Error(`The lesson has no block called "${kind}".`);
      return { type: "lessonBlock", raw, kind, argument, body };
    },
    renderer: ({ kind, argument, body }) => blocks[kind](argument, body),
  };
}

/** Typesets chapters/*.md, in the order of their names. docs/lesson.md describes the blocks. */
export function typesetLesson(): Lesson {
  const figures: LessonFigure[] = [];
  let questionCount = 0;

  const markdown = new Marked();
  const paragraphs = (text: string) => markdown.parse(text, { async: false });
  const phrase = (text: string) => markdown.parseInline(text.trim(), { async: false });

  const figure: Block = (argument, caption) => {
    const [id, ...words] = argument.split(" ");
    const title = words.join(" ");
    const html = `<figure id="${id}" class="live panel" aria-labelledby="${id}-title">
<p class="figure-title" id="${id}-title"><a href="#${id}">Figure ${figures.length + 1}</a> ${title}</p>
<div class="figure-stage"><p class="hint placeholder">This figure is computed in your browser, and needs JavaScript.</p></div>
<figcaption>${paragraphs(caption)}</figcaption>
</figure>`;
    figures.push({ id, title, html });
    return html;
  };

  // A prompt, then "- [ ] choice" or "- [x] choice", each with its "> feedback".
  const question: Block = (_, body) => {
    const name = `question-${++questionCount}`;
    const [prompt, ...items] = body.split(/^- (?=\[[ x]\])/m);
    const choices = items.map((item) => {
      const [choice, ...feedback] = item.slice(3).split(/^ +> /m);
      const [kind, verdict] = item.startsWith("[x]") ? ["right", "Right."] : ["wrong", "Not so."];
      return `<div class="choice ${kind}"><label><input type="radio" name="${name}" /><span>${phrase(choice)}</span></label>
<div aria-live="polite"><p class="feedback"><strong>${verdict}</strong> ${phrase(feedback.join(""))}</p></div></div>`;
    });
    return `<fieldset class="question"><legend>${phrase(prompt)}</legend>${choices.join("")}</fieldset>`;
  };

  const blocks: Record<string, Block> = {
    figure,
    question,
    derivation: (title, body) =>
      `<details class="derivation"><summary>${phrase(title)}</summary>${paragraphs(body)}</details>`,
    snippet: (name, body) => `<h3>In code</h3>${paragraphs(body)}${snippet(name)}`,
    exercise: (name, body) => `<h3>Your turn</h3>${paragraphs(body)}${exercise(name)}`,
    table: (label, body) =>
      `<div class="wide-table scroll-x" tabindex="0" role="region" aria-label="${label}">${paragraphs(body)}</div>`,
    references: (_, body) => `<div class="references"><h3>References</h3>${paragraphs(body)}</div>`,
  };
  markdown.use({ extensions: [blockExtension(blocks), displayFormula, inlineFormula] });

  const chapters = readdirSync(FOLDER)
    .sort()
    .map((file, index) => {
      const id = `chapter-${file.replace(/^\d+-|\.md$/g, "")}`;
      const [heading, ...body] = readFileSync(join(FOLDER, file), "utf8").split(/\r?\n/);
      const title = heading.replace("## ", "");
      return {
        link: `<li><a href="#${id}">${title}</a></li>`,
        html: `<section id="${id}" class="chapter"><p class="eyebrow">Chapter ${index + 1}</p><h2>${title}</h2>${paragraphs(body.join("\n"))}</section>`,
      };
    });
  return {
    contents: chapters.map(({ link }) => link).join(""),
    chapters: chapters.map(({ html }) => html).join("\n"),
    figures,
  };
}
