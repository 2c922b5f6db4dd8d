import { checkbox, select, setOptions, textField } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import type { Recording } from "./recording.ts";
import type { Settings } from "./separation.ts";

const PURPOSES = {
  ICA: "ICA finds sources that are independent of one another. It is the one for blinks, heartbeats and hum.",
  PCA: "PCA puts the largest variation first. Its components may each mix several sources.",
  SFA: "Slow feature analysis puts the slowest signals first: drift at the top, noise at the bottom.",
};
const EEG_CUTOFF = "1";
const CUTOFFS = ["0.1", "0.5", "1", "2", "5", "20"];

export interface SettingsForm {
  readonly element: HTMLElement;
  read(): Settings;
  reset(recording: Recording): void;
}

export function settingsForm(onChange: () => void): SettingsForm {
  function changed(): void {
    show();
    onChange();
  }

  const method = select({
    label: "Method",
    options: { ICA: "ICA", PCA: "PCA", SFA: "Slow features" },
    onChange: changed,
  });
  const rate = textField(
    "Sample rate (Hz)",
    { type: "number", min: 0, step: "any", placeholder: "Unknown" },
    changed,
  );
  const cutoff = select<string>({ label: "High-pass for the fit", options: {}, onChange: changed });
  setOptions(cutoff, [["", "Off"], ...CUTOFFS.map((hz): [string, string] => [hz, `${hz} Hz`])], "");
  const size = textField(
    "Components",
    { type: "number", min: 1, placeholder: "Automatic" },
    changed,
  );
  const eeg = checkbox({
    label: "This is EEG",
    onChange(isEeg) {
      if (isEeg && cutoff.input.disabled) waitingCutoff ||= EEG_CUTOFF;
      else if (isEeg) cutoff.value ||= EEG_CUTOFF;
      changed();
    },
  });
  const purpose = el("p", { class: "hint", style: "max-width: none" });
  const rateNotice = el(
    "p",
    { class: "notice" },
    "The file does not give its sample rate. Enter it to have the artefacts marked, and to use the high-pass, which removes the drift that misleads ICA.",
  );
  /** The cutoff to go back to once there is a rate. */
  let waitingCutoff = "";

  function show(): void {
    const hasRate = rate.input.value !== "";
    if (hasRate === cutoff.input.disabled) {
      [cutoff.value, waitingCutoff] = hasRate ? [waitingCutoff, ""] : ["", cutoff.value];
    }
    cutoff.input.disabled = !hasRate;
    rateNotice.hidden = hasRate;
    size.element.hidden = method.value !== "ICA";
    purpose.textContent = PURPOSES[method.value];
  }

  const controls = [method, rate, cutoff, size, eeg].map(({ element }) => element);
  return {
    element: el(
      "div",
      { class: "stack" },
      el("div", { class: "controls" }, ...controls),
      purpose,
      rateNotice,
    ),
    read() {
      const numberIn = ({ value }: { value: string }) => (value === "" ? undefined : Number(value));
      const [sampleRate, nComponents] = [numberIn(rate.input), numberIn(size.input)];
      return {
        method: method.value,
        isEeg: eeg.value,
        sampleRate,
        cutoff: numberIn(cutoff),
        nComponents,
      };
    },
    reset({ isEeg, sampleRate }) {
      rate.input.value = String(sampleRate ?? "");
      size.input.value = "";
      eeg.value = isEeg;
      if (isEeg) method.value = "ICA";
      cutoff.value = isEeg ? EEG_CUTOFF : "";
      cutoff.input.disabled = false;
      show();
    },
  };
}
