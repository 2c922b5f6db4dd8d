import { find } from "../kit/dom.ts";
import { stopSound } from "../kit/playback.ts";
import { tabs } from "../kit/tabs.ts";
import { LivePanel } from "./live-panel.ts";
import { Microphone } from "./microphone.ts";
import { MixPanel } from "./mix-panel.ts";
import { StereoPanel } from "./stereo-panel.ts";

const microphone = new Microphone();

const modes = tabs({
  label: "Ways to get mixed voices",
  tabs: {
    mix: { text: "One microphone", panel: find("#mix") },
    stereo: { text: "Two microphones", panel: find("#stereo") },
    live: { text: "Live", panel: find("#live") },
  },
  onSelect() {
    stopSound();
    for (const panel of [mix, stereo, live]) panel.stop();
  },
});
find("#modes").append(modes.element, microphone.picker);

const mix = new MixPanel(find("#mix"), microphone);
const live = new LivePanel(find("#live"), microphone);
const stereo = new StereoPanel(find("#stereo"), microphone, (file) => {
  modes.select("mix");
  void mix.voices.open([file]);
});
