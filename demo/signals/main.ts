import { inBackground } from "../files/background.ts";
import { type Opened, opener } from "../files/opener.ts";
import { picker } from "../files/picker.ts";
import { refresher } from "../files/refresh.ts";
import { Saver } from "../files/saver.ts";
import type { CsvStyle } from "../files/table.ts";
import type { CsvColumn } from "../files/write-csv.ts";
import { select, setOptions } from "../kit/controls.ts";
import { el, find } from "../kit/dom.ts";
import { count, fixed } from "../kit/format.ts";
import { type Job, Status } from "../kit/status.ts";
import { simulateEcg, simulateEeg } from "../samples/simulations.ts";
import { type Contents, fromEdf, fromTable, hertz, type Recording } from "./recording.ts";
import { separate } from "./separation.ts";
import { settingsForm } from "./settings-form.ts";
import { Timeline } from "./timeline.ts";
import { Workbench } from "./workbench.ts";

let file: { fileName: string; recordings: Recording[] };
let recording: Recording;
let timeline: Timeline | undefined;
let workbench: Workbench | undefined;

const status = new Status();
const saver = new Saver();
const form = settingsForm(() => refresh());
const rateChoice = select<string>({
  label: "Signals",
  options: {},
  onChange: (index) => choose(file.recordings[Number(index)]),
});
const channelChoice = el("div");
find(".controls", form.element).prepend(rateChoice.element);
find("#model").append(form.element, channelChoice, status.element);

const refresh = refresher(status, find("#results"), async (job) => {
  const settings = form.read();
  const channels = recording.channels.filter(({ isTicked }) => isTicked);
  const separation = await separate(channels, settings, job);
  job.signal.throwIfAborted();
  // A refit leaves the visitor at the same place in the recording.
  if (!timeline || timeline.sampleRate !== settings.sampleRate) {
    timeline = new Timeline(separation.data.rows, settings.sampleRate, recording.markers);
    find("#time").replaceChildren(...timeline.controls);
  }
  workbench?.dispose();
  workbench = new Workbench({ fileName: file.fileName, recording }, separation, timeline, saver);
});

function choose(chosen: Recording): Promise<void> {
  recording = chosen;
  timeline = undefined;
  form.reset(recording);
  channelChoice.replaceChildren(picker("Choose channels", recording.channels, refresh));
  find("#model").hidden = false;
  find("#results").hidden = true;
  return refresh();
}

function describe({ channels, sampleRate }: Recording): string {
  return count(channels.length, "channel") + (sampleRate ? ` at ${hertz(sampleRate)}` : "");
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
  const ready = choose(recordings[0]);

  const { channels, sampleRate, markers } = recording;
  const { length } = channels[0].values;
  const parts = [
    describe(recording),
    sampleRate ? `${fixed(length / sampleRate, 1)} s` : count(length, "sample"),
    markers.length > 0 && count(markers.length, "annotation"),
  ];
  return { summary: `${parts.filter(Boolean).join(", ")}.`, notes, ready };
}

const sample = (name: string, simulate: () => CsvColumn[]) => async (job: Job) =>
  new File([await inBackground("writeCsv", [simulate()], job.signal)], name);

find("#data").append(
  ...opener({
    label: "Open a CSV or EDF file",
    samples: {
      "EEG with blinks (simulated)": sample("simulated-eeg.csv", simulateEeg),
      "Mother's and fetal ECG (simulated)": sample("simulated-ecg.csv", simulateEcg),
    },
    onTable: (table, name) => open(fromTable(table), name, table.style),
    onEdf: (edf, name) => open(fromEdf(edf), name),
  }),
);
