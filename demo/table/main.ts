import { showNotes } from "../files/notes.ts";
import { type Opened, opener } from "../files/opener.ts";
import { refresher } from "../files/refresh.ts";
import type { Table } from "../files/table.ts";
import { button, readout } from "../kit/controls.ts";
import { el, find } from "../kit/dom.ts";
import { fetchFile } from "../kit/files.ts";
import { grouped, listNames, percent } from "../kit/format.ts";
import { type Job, Status } from "../kit/status.ts";
import { TABLES } from "../samples/index.ts";
import { adviceOn } from "./advice.ts";
import { analyse, type Analysis, RedundantColumns, totalShare } from "./analysis.ts";
import { biplotView } from "./biplot.ts";
import { confirmationView } from "./confirmation-view.ts";
import type { Dataset } from "./dataset.ts";
import { diagnose, type Diagnosis } from "./diagnosis.ts";
import { exportsView } from "./exports.ts";
import { heatMapView } from "./heat-map.ts";
import { indicesView } from "./indices.ts";
import { simulateQuestionnaire } from "./questionnaire.ts";
import { reportView } from "./report-view.ts";
import { screeView } from "./scree.ts";
import { settingsForm } from "./settings-form.ts";
import type { Settings } from "./settings.ts";
import { openSource, type Source } from "./source.ts";
import { subscalesView } from "./subscales-view.ts";
import { unusualView } from "./unusual-view.ts";

const FIGURES: Record<string, (analysis: Analysis) => string | false> = {
  Rows: ({ dataset }) => grouped(dataset.nSamples),
  Columns: ({ dataset }) => grouped(dataset.names.length),
  "Missing cells": ({ dataset }) => !dataset.matrix && grouped(dataset.missing),
  "Dimensions kept": ({ names }) => String(names.length),
  "Variance explained": (analysis) => !!analysis.shares && percent(totalShare(analysis), 1),
};

let source: Source;
/** Kept until other columns are ticked: a change of model does not alter them. */
let dataset: Dataset | undefined;
let diagnoses: Partial<Record<Settings["correlation"], Diagnosis>> = {};

const status = new Status();
const form = settingsForm(() => refresh());
const sourceControls = el("div");
const remedy = el("div", { class: "row", hidden: true });
find("#model").append(form.element, sourceControls, status.element, remedy);

const scree = screeView(find("#scree"), form.pickCount);
const biplot = biplotView(find("#biplot"), (name) => source.colourBy(name) && startOver());
const confirmation = confirmationView(
  find("#confirmation"),
  () => source.choices,
  () => report.update(),
);
const report = reportView(find("#report"), { scree, biplot }, confirmation.current);
const downloads = exportsView(find("#exports"));
const views: ((analysis: Analysis) => void)[] = [
  ...Object.entries(FIGURES).map(([label, figure]) => {
    const { element, set } = readout(label);
    find("#readouts").append(element);
    return (analysis: Analysis) => {
      const text = figure(analysis);
      element.hidden = !text;
      set(text || "");
    };
  }),
  (analysis) => showNotes(find("#advice"), adviceOn(analysis)),
  scree.show,
  biplot.show,
  heatMapView(find("#loadings"), form.intervals),
  indicesView(find("#fit")),
  subscalesView(find("#subscales")),
  confirmation.show,
  unusualView(find("#unusual"), downloads.save),
  report.show,
  downloads.show,
];

function offerRemedy(error: unknown): never {
  if (error instanceof RedundantColumns) {
    const { names } = error;
    remedy.replaceChildren(button(`Untick ${listNames(names)}`, () => source.untick(names)));
    remedy.hidden = false;
  }
  throw error;
}

async function fit(job: Job): Promise<boolean> {
  remedy.hidden = true;
  const columns = (dataset ??= source.dataset());
  if (!columns) return false;
  form.adaptTo(columns);
  const settings = form.read();
  const diagnosis =
    diagnoses[settings.correlation] ?? (await diagnose(columns, settings.correlation, job));
  job.signal.throwIfAborted();
  diagnoses[settings.correlation] = diagnosis;
  const analysis = await analyse(columns, diagnosis, settings, job).catch(offerRemedy);
  job.signal.throwIfAborted();
  for (const show of views) show(analysis);
  return true;
}

const refresh = refresher(status, find("#results"), fit);

function startOver(): Promise<void> {
  [dataset, diagnoses] = [undefined, {}];
  return refresh();
}

async function onTable(table: Table, name: string, isReread: boolean, job: Job): Promise<Opened> {
  const choices = isReread ? source.choices : { ticks: new Map() };
  const opened = await openSource(name, table, choices, startOver, job);
  job.signal.throwIfAborted();
  if (!isReread) {
    form.reset(opened.kind);
    find("#results").hidden = true;
  }
  source = opened;
  sourceControls.replaceChildren(source.controls);
  find("#model").hidden = false;
  return { summary: source.summary, notes: source.notes, ready: startOver() };
}

const samples = {
  "Questionnaire (simulated)": async () => simulateQuestionnaire(),
  ...Object.fromEntries(
    Object.entries(TABLES).map(([key, { name, url }]) => [
      name,
      () => fetchFile(url, `${key}.csv`),
    ]),
  ),
};
find("#data").append(...opener({ label: "Open a CSV or Excel file", samples, onTable }));
