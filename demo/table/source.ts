// An open file, with the controls that say which of its cells are analysed, and as what.
import { type Candidate, picker } from "../files/picker.ts";
import { type Note, ReadError, type Table } from "../files/table.ts";
import { textField } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { count, listNames } from "../kit/format.ts";
import { type Job, notice } from "../kit/status.ts";
import { type Dataset, datasetOf, datasetOfMatrix } from "./dataset.ts";
import { findPublishedMatrix, type PublishedMatrix } from "./published-matrix.ts";
import { questionsAbout, scaleEditor } from "./questions.ts";
import { type Meanings, type Variable, variablesOf } from "./variables.ts";
import { findWordScales, type WordScale } from "./word-scales.ts";

/** What the visitor has settled about a file. It outlasts reading the file in another way. */
export interface Choices extends Meanings {
  /** By name, the columns that the visitor ticked or unticked. */
  ticks: Map<string, boolean>;
  /** The column that colours the points. It is not analysed, or it would separate its own groups. */
  colour?: string;
  scales?: WordScale[];
  /** Behind a published matrix. */
  nSamples?: number;
}

export interface Source {
  kind: "measurements" | "questionnaire" | "matrix";
  controls: HTMLElement;
  summary: string;
  notes: Note[];
  choices: Choices;
  /** Nothing while a question must be answered first. */
  dataset(): Dataset | undefined;
  untick(names: string[]): void;
  /** Gives whether that changes the columns to analyse. */
  colourBy(name: string): boolean;
}

/** The tick boxes. `show` takes candidates as they start, and applies the visitor's choices. */
function columnChoice(choices: Choices, onChange: () => void) {
  const element = el("div");
  let [given, shown]: Candidate[][] = [[], []];

  function show(candidates = given): void {
    given = candidates;
    shown = candidates.map(({ name, remark, isTicked }) =>
      name === choices.colour
        ? { name, remark: "colours the points", isTicked: false }
        : { name, remark, isTicked: choices.ticks.get(name) ?? isTicked },
    );
    let before = shown.map(({ isTicked }) => isTicked);
    const boxes = picker("Choose columns", shown, () => {
      for (const { name, isTicked } of shown.filter((c, j) => c.isTicked !== before[j])) {
        choices.ticks.set(name, isTicked);
        if (name === choices.colour) choices.colour = undefined;
      }
      before = shown.map(({ isTicked }) => isTicked);
      onChange();
    });
    boxes.toggleAttribute("open", element.querySelector("[open]") !== null);
    element.replaceChildren(boxes);
  }

  function untick(names: string[]): void {
    for (const name of names) choices.ticks.set(name, false);
    show();
    onChange();
  }

  return {
    element,
    show,
    untick,
    ticked: () => shown.filter((c) => c.isTicked).map(({ name }) => name),
  };
}

function matrixSource(
  fileName: string,
  table: Table,
  matrix: PublishedMatrix,
  choices: Choices,
  onChange: () => void,
): Source {
  const { kind, names } = matrix;
  const columns = columnChoice(choices, onChange);
  columns.show(names.map((name) => ({ name, isTicked: true })));
  const attributes = { type: "number", min: 3, step: 1, value: choices.nSamples };
  const size = textField("Number of cases (n)", attributes, (text) => {
    choices.nSamples = text === "" ? undefined : Number(text);
    onChange();
  });
  const question = `This is a ${kind} matrix. From how many cases was it computed?`;
  const asking = [notice("info", question), el("div", { class: "controls" }, size.element)];
  return {
    kind: "matrix",
    controls: el("div", { class: "stack" }, ...asking, columns.element),
    summary: `a ${kind} matrix of ${count(names.length, "variable")}.`,
    notes: [], // They are about rows of cases.
    choices,
    dataset: () =>
      choices.nSamples === undefined
        ? undefined
        : datasetOfMatrix(fileName, table, matrix, columns.ticked(), choices.nSamples),
    untick: columns.untick,
    colourBy: () => false,
  };
}

/** The reader's notes, less those on cells that the page reads in its own way. */
function notesOn(table: Table, variables: Variable[]): Note[] {
  return table.notes.filter(({ column, code }) => {
    const variable = variables.find(({ name }) => name === column);
    return !variable?.scale && !(code && variable?.codes.includes(code));
  });
}

function casesSource(
  fileName: string,
  table: Table,
  scales: WordScale[],
  choices: Choices,
  onChange: () => void,
): Source {
  let variables = variablesOf(table, scales, choices);
  const text = table.columns.filter((column) => !variables.some((v) => v.column === column));
  const aside = text.length > 0 ? ` Not numbers: ${listNames(text.map(({ name }) => name))}.` : "";
  if (variables.length < 2) {
    throw new ReadError(`Two or more columns of numbers are needed.${aside}`);
  }
  if (table.lines.length < 3) throw new ReadError("Three or more rows of numbers are needed.");

  const columns = columnChoice(choices, onChange);
  const questions = el("div", { class: "notes" });

  function show(): void {
    questions.replaceChildren(...questionsAbout(variables, choices, reinterpret));
    questions.hidden = questions.childElementCount === 0;
    columns.show(variables);
  }

  function reinterpret(): void {
    variables = variablesOf(table, scales, choices);
    show();
    onChange();
  }

  show();
  choices.scales = scales;
  const editors = scales.map((scale) => scaleEditor(scale, reinterpret));
  const items = variables.filter(({ isItem }) => isItem).length;
  const contents =
    items > 0
      ? `answers on a scale to ${count(items, "item")}`
      : `${count(variables.length, "column")} of numbers`;
  return {
    kind: items > 0 ? "questionnaire" : "measurements",
    controls: el("div", { class: "stack" }, questions, ...editors, columns.element),
    summary: `${count(table.lines.length, "row")}, ${contents}.${aside}`,
    notes: notesOn(table, variables),
    choices,
    dataset() {
      const names = new Set(columns.ticked());
      return datasetOf(
        fileName,
        table,
        variables.filter(({ name }) => names.has(name)),
      );
    },
    untick: columns.untick,
    colourBy(name) {
      const before = String(columns.ticked());
      choices.colour = name;
      columns.show();
      return String(columns.ticked()) !== before;
    },
  };
}

/** `onChange` hears when the visitor changes what is to be analysed. */
export async function openSource(
  fileName: string,
  table: Table,
  choices: Choices,
  onChange: () => void,
  job: Job,
): Promise<Source> {
  const matrix = findPublishedMatrix(table);
  if (matrix) return matrixSource(fileName, table, matrix, choices, onChange);
  const scales = await findWordScales(table, job, choices.scales);
  return casesSource(fileName, table, scales, choices, onChange);
}
