// Shows how the page reads cells that could mean two things, and lets the visitor say otherwise.
import { quote } from "../files/table.ts";
import { button, textField } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { count, fixed, listNames } from "../kit/format.ts";
import { notice, type Tone } from "../kit/status.ts";
import type { Meanings, Variable } from "./variables.ts";
import type { WordScale } from "./word-scales.ts";

const namesOf = (columns: { name: string }[]) => listNames(columns.map(({ name }) => name));

/** An answer changes `meanings`, and then calls `onChange`. */
export function questionsAbout(
  variables: Variable[],
  meanings: Meanings,
  onChange: () => void,
): HTMLElement[] {
  function ask(tone: Tone, text: string, answers: Record<string, Meanings>): HTMLElement {
    const buttons = Object.entries(answers).map(([label, meaning]) => {
      const answer = () => {
        Object.assign(meanings, meaning);
        onChange();
      };
      return button(label, answer, { small: true });
    });
    return notice(tone, text, el("span", { class: "row answers" }, ...buttons));
  }

  const questions: HTMLElement[] = [];
  const coded = variables.filter(({ codes }) => codes.length > 0);
  if (coded.length > 0) {
    const codes = [...new Set(coded.flatMap(({ codes }) => codes))].sort((a, b) => a - b);
    const [which, where] = [listNames(codes.map((code) => fixed(code, 0))), namesOf(coded)];
    questions.push(
      meanings.codes === "numbers"
        ? ask("info", `Cells of ${which} in ${where} are analysed as numbers.`, {
            "They mean no answer": { codes: "missing" },
          })
        : ask(
            "warning",
            `Cells of ${which} stand far from the other values of ${where}, so they are taken as missing.`,
            {
              "They are real values": { codes: "numbers" },
            },
          ),
    );
  }

  const withNone = variables.filter(({ hasNone }) => hasNone);
  if (withNone.length > 0) {
    const where = `“None” stands among the numbers of ${namesOf(withNone)}`;
    const text = {
      zero: `${where}, and is read as 0.`,
      missing: `${where}, and is read as missing.`,
      unsaid: `${where}. Does it mean 0, or that the value is missing? Until you say, such columns are left out.`,
    }[meanings.none ?? "unsaid"];
    questions.push(
      ask(meanings.none ? "info" : "warning", text, {
        ...(meanings.none !== "zero" && { "It means 0": { none: "zero" } }),
        ...(meanings.none !== "missing" && { "It means missing": { none: "missing" } }),
      }),
    );
  }
  return questions;
}

/** Shows the order of a scale's answers, with a field for each one's number. It changes `scale`. */
export function scaleEditor(scale: WordScale, onChange: () => void): HTMLElement {
  const answers = [...scale.answers.values()];
  const summary = el("summary");

  function describe(): void {
    const counted = answers.filter(({ value }) => !Number.isNaN(value));
    const order = counted.sort((a, b) => a.value - b.value).map(({ text }) => text);
    const others = answers
      .filter(({ value }) => Number.isNaN(value))
      .map(({ text }) => quote(text));
    const missing = others.length > 0 ? `. Missing: ${others.join(", ")}` : "";
    summary.textContent = `Order of the answers in ${count(scale.columns.length, "column")}: ${order.join(" < ")}${missing}`;
  }

  const fields = answers.map((answer) => {
    const value = Number.isNaN(answer.value) ? undefined : answer.value;
    const attributes = { type: "number", step: 1, value, placeholder: "Missing" };
    return textField(answer.text, attributes, (typed) => {
      answer.value = typed === "" ? NaN : Number(typed);
      describe();
      onChange();
    }).element;
  });
  const hint = `Each answer in ${namesOf(scale.columns)} counts as this number. Leave it empty for an answer that is missing.`;
  const warning =
    "The page does not know all of these words, so their order is its guess. Check it, and which end is high.";
  describe();
  return el(
    "details",
    { class: "answer-order", open: scale.isGuess },
    summary,
    el(
      "div",
      { class: "stack" },
      scale.isGuess && notice("warning", warning),
      el("p", { class: "hint" }, hint),
      el("div", { class: "controls" }, ...fields),
    ),
  );
}
