// Recordings that the page cannot read, known by their first bytes or their names.
import { ReadError } from "../files/table.ts";

interface Format {
  name: string;
  /** The first is that of the file that other programs open. */
  extensions: string[];
  start?: RegExp;
  advice?: string;
}

const EEGLAB_ADVICE = "In EEGLAB, choose File > Export > Data to EDF/BDF/GDF file.";
const FORMATS: Format[] = [
  { name: "a BrainVision", extensions: ["vhdr", "vmrk", "ahdr"], start: /^\W*Brain ?Vision/ },
  { name: "a BrainVision or Nihon Kohden", extensions: ["eeg"], advice: viaMne("vhdr") },
  { name: "an EEGLAB", extensions: ["set", "fdt"], advice: `${EEGLAB_ADVICE} ${viaMne("set")}` },
  { name: "a MATLAB", extensions: ["mat"], start: /^MATLAB \d/, advice: EEGLAB_ADVICE },
  { name: "an MNE or Neuromag FIF", extensions: ["fif"] },
  { name: "a GDF", extensions: ["gdf"], start: /^GDF \d/ },
  { name: "a Neuroscan or ANT", extensions: ["cnt"] },
  {
    name: "a Lab Streaming Layer XDF",
    extensions: ["xdf"],
    start: /^XDF:/,
    advice: "EEGLAB and MNELAB can open it and export an EDF.",
  },
];

function viaMne(extension: string): string {
  return `In MNE-Python, run mne.io.read_raw("name.${extension}").export("name.edf").`;
}

/** So that the file picker offers them, and the page can say what to do. */
export const OTHER_EXTENSIONS = FORMATS.flatMap(({ extensions }) => extensions);

export async function refuseOtherFormats(file: File): Promise<void> {
  const extension = file.name.toLowerCase().replace(/.*\./, "");
  const start = await file.slice(0, 64).text();
  const format =
    FORMATS.find(({ extensions }) => extensions.includes(extension)) ??
    FORMATS.find((candidate) => candidate.start?.test(start));
  if (!format) return;
  const { name, extensions, advice = viaMne(extensions[0]) } = format;
  throw new ReadError(`This is ${name} file. Convert it to EDF, and open that. ${advice}`);
}
