import { samplePath } from "../../../support/files.js";
import { captureDownload, readNumber } from "./checks.js";
import { eventually, fakeMicrophone } from "./site.js";
import { decodeWav, RATE } from "./sounds.js";

/** The same for every test, so that one browser serves them all. */
const ARGS = fakeMicrophone(samplePath("italian.wav"));

/** Runs in the page: notes each track that the browser hands out. */
function noteMicrophoneTracks() {
  const { mediaDevices } = navigator;
  const getUserMedia = mediaDevices.getUserMedia.bind(mediaDevices);
  window.microphoneTracks = [];
  mediaDevices.getUserMedia = async (constraints) => {
    const stream = await getUserMedia(constraints);
    window.microphoneTracks.push(...stream.getTracks());
    return stream;
  };
}

/**
 * Runs in the page: the microphone hears `channels` in a loop. Given a `response`, it also hears all
 * that the page plays, 90 ms late, through a softly clipping loudspeaker and that room.
 */
function simulateMicrophone({ channels, response, sampleRate }) {
  const bufferOf = (all) => {
    const signals = all.map(
      (text) => new Float32Array(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer),
    );
    const { length } = signals[0];
    const buffer = new AudioBuffer({ numberOfChannels: all.length, length, sampleRate });
    signals.forEach((samples, c) => buffer.copyToChannel(samples, c));
    return buffer;
  };
  // At the sounds' own rate, which is also a third of the work.
  window.AudioContext = class extends AudioContext {
    constructor(options) {
      super({ sampleRate, ...options });
    }

    createMediaStreamSource() {
      const air = new GainNode(this);
      const talk = new AudioBufferSourceNode(this, { buffer: bufferOf(channels), loop: true });
      talk.connect(air);
      talk.start();
      if (!response) return air;
      const curve = Float32Array.from({ length: 1001 }, (_, i) => Math.tanh(i / 250 - 2) / 2);
      const loudspeaker = new WaveShaperNode(this, { curve });
      const room = { buffer: bufferOf([response]), disableNormalization: true };
      loudspeaker
        .connect(new DelayNode(this, { delayTime: 0.09 }))
        .connect(new ConvolverNode(this, room))
        .connect(air);
      Object.defineProperty(this, "destination", { value: loudspeaker });
      return air;
    }
  };
}

const asText = (samples) => Buffer.from(Float32Array.from(samples).buffer).toString("base64");

/**
 * Opens /audio/ on one of its tabs. The microphone is Chromium's own fake, which plays the Italian
 * announcer, unless `microphone` gives the channels that it hears. `room` is a loudspeaker's response.
 */
export async function openAudio(site, tab, { microphone, room, ...options } = {}) {
  const page = await site.open("audio/", {
    args: ARGS,
    initScript: noteMicrophoneTracks,
    ...options,
  });
  if (microphone) {
    const sounds = { channels: microphone.map(asText), response: room && asText(room) };
    await page.evaluate(simulateMicrophone, { ...sounds, sampleRate: RATE });
  }
  await page.getByRole("tab", { name: tab }).click();
  const panel = page.getByRole("tabpanel");
  const click = (name) => panel.getByRole("button", { name, exact: true }).click();
  const read = (label) => readNumber(panel, label);
  const track = (name) => panel.getByRole("group", { name, exact: true });
  const save = (name) => captureDownload(page, () => click(`Download ${name} as WAV`));
  if (tab === "Mixed by the page") await track("Russian announcer").waitFor();
  return {
    page,
    panel,
    click,
    read,
    track,
    save,
    download: async (name) => decodeWav((await save(name)).bytes),
    upload: (files) => panel.locator(".drop-zone input").setInputFiles(files),
    message: (text) => panel.locator(".notice", { hasText: text }),
    microphoneStates: () =>
      page.evaluate(() => window.microphoneTracks.map((track) => track.readyState)),
    asksBeforeLeaving: () =>
      page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true }))),
    async record(buttonName, seconds) {
      await click(buttonName);
      await eventually(() => read("Recorded")).toBeGreaterThan(seconds);
      await click("Stop recording");
    },
    /** As from the desktop, anywhere on the page. */
    drop: (name, bytes) =>
      page.evaluate(
        ([name, text]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(
            new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name),
          );
          document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        },
        [name, bytes.toString("base64")],
      ),
  };
}
