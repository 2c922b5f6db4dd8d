import { fillSlots, find } from "../kit/dom.ts";
import { dropZone } from "../kit/files.ts";
import { stopSound } from "../kit/playback.ts";
import { tabs } from "../kit/tabs.ts";
import { EchoPanel } from "./echo-panel.ts";
import { LivePanel } from "./live-panel.ts";
import { Microphone } from "./microphone.ts";
import { MixPanel } from "./mix-panel.ts";
import { SOUND_FILES } from "./sound-files.ts";
import { StereoPanel } from "./stereo-panel.ts";

const microphone = new Microphone();

const modes = tabs({
  label: "Ways to get mixed voices",
  tabs: {
    echo: { text: "One microphone", panel: find("#echo") },
    mix: { text: "Mixed by the page", panel: find("#mix") },
    stereo: { text: "Two microphones", panel: find("#stereo") },
    live: { text: "Live", panel: find("#live") },
  },
  onSelect() {
    stopSound();
    for (const panel of [echo, mix, stereo, live]) panel.stop();
  },
});
find("#modes").append(modes.element, microphone.picker);

function useAsVoice(file?: File): void {
  modes.select("mix");
  if (file) void mix.voices.open([file]);
}

function separate(files: File[]): void {
  modes.select("stereo");
  void stereo.open(files);
}

const echo = new EchoPanel(find("#echo"), microphone, useAsVoice);
const mix = new MixPanel(find("#mix"), microphone, separate);
const stereo = new StereoPanel(find("#stereo"), microphone, useAsVoice);
const live = new LivePanel(find("#live"), microphone);

// These zones hear of a drop last, so the tab that they open does not take it a second time.
for (const id of ["#echo", "#live"]) {
  const zone = dropZone({
    label: "Open a recording",
    hint: "or drop it here, to separate it under “Two microphones”",
    accept: SOUND_FILES,
    multiple: true,
    onFiles: separate,
  });
  fillSlots(find(id), { files: [zone] });
}
