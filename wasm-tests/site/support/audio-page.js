import { captureDownload, readNumber } from "./checks.js";
import { eventually, fakeMicrophone } from "./site.js";
import { decodeWav } from "./sounds.js";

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

/** Opens /audio/ on one of its tabs. `microphone` is the WAV file that the fake microphone plays. */
export async function openAudio(site, tab, { microphone, ...options } = {}) {
  const args = microphone ? fakeMicrophone(microphone) : [];
  const page = await site.open("audio/", { args, initScript: noteMicrophoneTracks, ...options });
  await page.getByRole("group", { name: "Russian announcer" }).waitFor();
  await page.getByRole("tab", { name: tab }).click();
  const panel = page.getByRole("tabpanel");
  const click = (name) => panel.getByRole("button", { name, exact: true }).click();
  const read = (label) => readNumber(panel, label);
  return {
    page,
    panel,
    click,
    read,
    track: (name) => panel.getByRole("group", { name, exact: true }),
    upload: (files) => panel.locator("input[type=file]").setInputFiles(files),
    message: (text) => panel.locator(".notice", { hasText: text }),
    microphoneStates: () =>
      page.evaluate(() => window.microphoneTracks.map((track) => track.readyState)),
    async record(buttonName, seconds) {
      await click(buttonName);
      await eventually(() => read("Recorded")).toBeGreaterThan(seconds);
      await click("Stop recording");
    },
    async download(name) {
      const { bytes } = await captureDownload(page, () => click(`Download ${name} as WAV`));
      return decodeWav(bytes);
    },
  };
}
