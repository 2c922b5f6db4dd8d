import { readout } from "../kit/controls.ts";
import { el, find } from "../kit/dom.ts";
import { fetchFile } from "../kit/files.ts";
import { count, grouped, listNames, percent } from "../kit/format.ts";
import { type Job, Status } from "../kit/status.ts";
import { TABLES } from "../samples/index.ts";
import { showNotes } from "../files/notes.ts";
import { type Opened, opener } from "../files/opener.ts";
import { picker } from "../files/picker.ts";
import { refresher } from "../files/refresh.ts";
import { ReadError, type Table } from "../files/table.ts";
import { adviceOn } from "./advice.ts";
import { analyse, type Analysis, totalShare } from "./analysis.ts";
import { biplotView } from "./biplot.ts";
import { candidatesOf, type Dataset, datasetOf } from "./dataset.ts";
import { diagnose, type Diagnosis } from "./diagnosis.ts";
import { exportsView } from "./exports.ts";
import { heatMapView } from "./heat-map.ts";
import { indicesView } from "./indices.ts";
import { simulateQuestionnaire } from "./questionnaire.ts";
import { screeView } from "./scree.ts";
import { settingsForm } from "./settings-form.ts";

const FIGURES: Record<string, (analysis: Analysis) => string> = {
  Rows: ({ dataset }) => grouped(dataset.data.rows),
  Columns: ({ dataset }) => grouped(dataset.data.cols),
  "Missing cells": ({ dataset }) => grouped(dataset.missing),
  "Dimensions kept": ({ names }) => String(names.length),
  "Variance explained": (analysis) => percent(totalShare(analysis), 1),
};

const status = new Status();
const form = settingsForm(() => refresh());
const columnChoice = el("div");
find("#model").append(form.element, columnChoice, status.element);

const views: ((analysis: Analysis) => void)[] = [
  ...Object.entries(FIGURES).map(([label, figure]) => {
    const { element, set } = readout(label);
    find("#readouts").append(element);
    return (analysis: Analysis) => set(figure(analysis));
  }),
  (analysis) => showNotes(find("#advice"), adviceOn(analysis)),
  screeView(find("#scree"), form.pickCount),
  biplotView(find("#biplot")),
  heatMapView(find("#loadings")),
  indicesView(find("#fit")),
  exportsView(find("#exports")),
];

let tickedColumns: () => Dataset;
/** Kept until other columns are ticked: a change of model does not alter it. */
let prepared: { dataset: Dataset; diagnosis: Diagnosis } | undefined;

async function fit(job: Job): Promise<void> {
  if (!prepared) {
    const dataset = tickedColumns();
    form.setColumnCount(dataset.data.cols);
    const diagnosis = await diagnose(dataset.data, job);
    job.signal.throwIfAborted();
    prepared = { dataset, diagnosis };
  }
  const analysis = await analyse(prepared.dataset, prepared.diagnosis, form.read(), job);
  job.signal.throwIfAborted();
  for (const show of views) show(analysis);
}

const refresh = refresher(status, find("#results"), fit);

function startOver(): Promise<void> {
  prepared = undefined;
  return refresh();
}

function onTable(table: Table, fileName: string): Opened {
  const candidates = candidatesOf(table);
  const others = table.columns.filter(({ isNumeric }) => !isNumeric).map(({ name }) => name);
  const aside = others.length > 0 ? ` Not numbers: ${listNames(others)}.` : "";
  if (candidates.length < 2)
    throw new ReadError(`Two or more columns of numbers are needed.${aside}`);
  if (table.lines.length < 3) throw new ReadError("Three or more rows of numbers are needed.");

  tickedColumns = () => {
    const ticked = candidates.filter(({ isTicked }) => isTicked).map(({ column }) => column);
    return datasetOf(fileName, table, ticked);
  };
  columnChoice.replaceChildren(picker("Choose columns", candidates, startOver));
  find("#model").hidden = false;
  find("#results").hidden = true;
  form.reset();
  const size = `${count(table.lines.length, "row")}, ${count(candidates.length, "column")} of numbers.`;
  return { summary: size + aside, notes: table.notes, ready: startOver() };
}

const samples = {
  async "Questionnaire (simulated)"() {
    form.reset("FactorAnalysis");
    return simulateQuestionnaire();
  },
  ...Object.fromEntries(
    Object.entries(TABLES).map(([key, { name, url }]) => [
      name,
      async () => {
        const file = await fetchFile(url, `${key}.csv`);
        form.reset("PCA");
        return file;
      },
    ]),
  ),
};
find("#data").append(...opener({ label: "Open a CSV or TSV file", samples, onTable }));
