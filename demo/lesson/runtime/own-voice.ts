import { button } from "../../kit/controls.ts";
import { el } from "../../kit/dom.ts";
import { requestMicrophone } from "../../kit/microphone.ts";
import { stopSound } from "../../kit/playback.ts";
import { atLevel, isSilent } from "../../kit/signal.ts";
import { decodeSound } from "../../kit/sound.ts";
import { dot } from "../../kit/numbers.ts";
import { SAMPLE_RATE } from "../parts/room.ts";
import type { Input } from "./derived.ts";
import type { Figure } from "./figure.ts";

const LEAST_SECONDS = 2;

/** Records until `signal` aborts, the time is up or the device goes, and then releases it. */
async function record(stream: MediaStream, seconds: number, signal: AbortSignal): Promise<Blob> {
  try {
    signal.throwIfAborted();
    const recorder = new MediaRecorder(stream);
    recorder.start();
    signal.addEventListener("abort", () => recorder.stop());
    setTimeout(() => recorder.stop(), 1000 * seconds);
    return await new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}

/** A take as long and as loud as `model`. A short one is repeated. */
async function fitted(take: Blob, model: Float32Array): Promise<Float32Array> {
  const sound = await decodeSound(take, SAMPLE_RATE).catch(() => undefined); // an empty take
  const samples = sound?.channels[0] ?? new Float32Array();
  if (samples.length < LEAST_SECONDS * SAMPLE_RATE) {
    throw new Error(`That was too short. Talk for at least ${LEAST_SECONDS} seconds.`);
  }
  if (isSilent(samples))
    throw new Error("The microphone heard only silence. Check that it is not muted.");
  const repeated = model.map((_, t) => samples[t % samples.length]);
  return atLevel(repeated, Math.sqrt(dot(model, model) / model.length));
}

/** Offers to put the reader's voice in the place of a bundled one. The value is theirs, if any. */
export function ownVoice(figure: Figure, replaced: Float32Array): Input<Float32Array | undefined> {
  const voice: Input<Float32Array | undefined> = { value: undefined };
  const seconds = replaced.length / SAMPLE_RATE;
  const hint = el("span", { class: "hint", "aria-live": "polite" });
  const recordButton = button("", () => (session ? session.abort() : take()), { small: true });
  const forgetButton = button("Forget my voice", () => (use(undefined), recordButton.focus()), {
    small: true,
  });
  let session: AbortController | undefined;

  function show(text = "It stays on this device."): void {
    recordButton.textContent = session ? "Stop recording" : "Record your own voice";
    recordButton.classList.toggle("primary", session !== undefined);
    forgetButton.hidden = !voice.value;
    hint.textContent = text;
  }

  function use(samples: Float32Array | undefined): void {
    voice.value = samples;
    figure.settings.leftOut = samples && "your voice";
    show();
    figure.changed();
  }

  async function take(): Promise<void> {
    const { signal } = (session = new AbortController());
    stopSound();
    figure.status.clear();
    show("Waiting for the microphone…");
    try {
      const stream = await requestMicrophone(true, "The bundled voices work without one.");
      show(`Recording. Talk for ${seconds} seconds: read the caption aloud, say.`);
      use(await fitted(await record(stream, seconds, signal), replaced));
    } catch (error) {
      if (error !== signal.reason) figure.status.fail(error);
    }
    session = undefined;
    show();
  }

  show();
  figure.settings.permissions.push("microphone");
  figure.own.append(recordButton, forgetButton, hint);
  return voice;
}
