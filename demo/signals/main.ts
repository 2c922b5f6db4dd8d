import { inBackground } from "../files/background.ts";
import { type Opened, opener } from "../files/opener.ts";
import { picker } from "../files/picker.ts";
import { Saver } from "../files/saver.ts";
import type { CsvStyle } from "../files/table.ts";
import type { CsvColumn } from "../files/write-csv.ts";
import { button, select, setOptions } from "../kit/controls.ts";
import { el, find } from "../kit/dom.ts";
import { count, fixed } from "../kit/format.ts";
import { countOf } from "../kit/lists.ts";
import { Results } from "../kit/results.ts";
import { type Job, notice } from "../kit/status.ts";
import { simulateEcg, simulateEeg } from "../samples/simulations.ts";
import { carriedOver, firstChoices } from "./choices.ts";
import { ExportPanel } from "./export-panel.ts";
import { OTHER_EXTENSIONS, refuseOtherFormats } from "./other-formats.ts";
import { type Contents, fromEdf, fromTable, hertz, lengthOf, type Recording } from "./recording.ts";
import { separate, type Separation } from "./separation.ts";
import { settingsForm } from "./settings-form.ts";
import { Timeline } from "./timeline.ts";
import { Workbench } from "./workbench.ts";

let file: { fileName: string; recordings: Recording[] };
let recording: Recording;
let timeline: Timeline | undefined;
let workbench: Workbench | undefined;
let onShown = () => {};

const saver = new Saver();
const exportPanel = new ExportPanel(saver);
const form = settingsForm(() => results.start());
const rateChoice = select<string>({
  label: "Signals",
  options: {},
  onChange: (index) => choose(file.recordings[Number(index)]),
});
const channelChoice = el("div");
const again = button("Run again", () => results.start());

const readSettings = () => ({
  ...form.read(),
  recording,
  ticks: recording.channels.map(({ isTicked }) => Number(isTicked)).join(""),
});

const results: Results<ReturnType<typeof readSettings>, Separation> = new Results({
  controls: find("#model"),
  settings: readSettings,
  describe: () => "Fitting…",
  make({ recording: source, ticks, ...settings }, job) {
    const channels = source.channels.filter((_, j) => ticks[j] === "1");
    return separate(source, channels, settings, job);
  },
  onChange() {
    const { current, state } = results;
    if (current && current !== workbench?.separation) show(current);
    const panel = find("#results");
    panel.hidden = state === "stopped" || workbench?.separation.recording !== recording;
    panel.inert = !current;
    panel.ariaBusy = String(!current);
    again.hidden = state !== "stopped";
    if (current) onShown();
  },
});
find(".controls", form.element).prepend(rateChoice.element);
find("#model").append(form.element, channelChoice, results.element, again);

/** A refit keeps the visitor's ticks, and their place in the recording. */
function show(separation: Separation): void {
  const { sampleRate } = separation.settings;
  const last = workbench?.separation.recording === recording ? workbench : undefined;
  if (!last || !timeline || timeline.sampleRate !== sampleRate) {
    const pauses = recording.pauses.map((sample) => ({ sample, text: "Pause" }));
    const markers = [...pauses, ...recording.markers].sort((a, b) => a.sample - b.sample);
    timeline = new Timeline(lengthOf(recording), sampleRate, markers);
    find("#time").replaceChildren(...timeline.controls);
  }
  const { choices, message } = last
    ? carriedOver(last.separation, last.choices, separation)
    : { choices: firstChoices(separation), message: undefined };
  find("#refit").replaceChildren(...(message ? [notice("warning", message)] : []));
  workbench?.dispose();
  workbench = new Workbench(separation, choices, timeline, saver.status.fail);
  find("#exports").replaceChildren(
    ...workbench.readouts,
    ...exportPanel.elementsFor(file.fileName, separation, choices),
  );
}

function choose(chosen: Recording): void {
  recording = chosen;
  form.reset(recording);
  exportPanel.reset();
  channelChoice.replaceChildren(
    picker("Choose channels", recording.channels, () => results.start()),
  );
  find("#model").hidden = false;
  results.forget();
  results.start();
}

function describe({ channels, sampleRate, isEeg }: Recording): string {
  const electrodes = countOf(channels, ({ isTicked }) => isTicked);
  const what = isEeg ? count(electrodes, "EEG channel") : count(channels.length, "channel");
  return what + (sampleRate ? ` at ${hertz(sampleRate)}` : "");
}

function open({ recordings, notes }: Contents, fileName: string, style?: CsvStyle): Opened {
  file = { fileName, recordings };
  saver.follow(style);
  setOptions(
    rateChoice,
    recordings.map((each, index) => [String(index), describe(each)]),
    "0",
  );
  rateChoice.element.hidden = recordings.length === 1;
  choose(recordings[0]);

  const { sampleRate, markers, origin } = recording;
  const length = lengthOf(recording);
  const parts = [
    describe(recording),
    sampleRate ? `${fixed(length / sampleRate, 1)} s` : count(length, "sample"),
    "edf" in origin && markers.length > 0 && count(markers.length, "annotation"),
  ];
  const ready = new Promise<void>((resolve) => (onShown = resolve));
  return { summary: `${parts.filter(Boolean).join(", ")}.`, notes, ready };
}

const sample = (name: string, simulate: () => CsvColumn[]) => async (job: Job) =>
  new File([await inBackground("writeCsv", [simulate()], job.signal)], name);

find("#data").append(
  ...opener({
    label: "Open an EDF, BDF or CSV file",
    samples: {
      "EEG with blinks (simulated)": sample("simulated-eeg.csv", simulateEeg),
      "Mother's and fetal ECG (simulated)": sample("simulated-ecg.csv", simulateEcg),
    },
    onTable: (table, name) => open(fromTable(table), name, table.style),
    onEdf: (edf, name) => open(fromEdf(edf), name),
    refused: { extensions: OTHER_EXTENSIONS, check: refuseOtherFormats },
  }),
);
