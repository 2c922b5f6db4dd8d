import { init } from "linear-factors/image";
import { find } from "../kit/dom.ts";
import { isolate } from "../kit/isolation.ts";
import { Status } from "../kit/status.ts";
import { tabs } from "../kit/tabs.ts";
import { NOISY_PHOTOGRAPH, PHOTOGRAPHS } from "../samples/index.ts";
import { ApproximatePanel } from "./approximate-panel.ts";
import { DenoisePanel } from "./denoise-panel.ts";
import { InpaintPanel } from "./inpaint-panel.ts";
import { LearnPanel } from "./learn-panel.ts";
import type { Destinations, Panel } from "./panel.ts";
import type { Photo } from "./photo.ts";
import { PhotoSource } from "./source.ts";

const TITLES = {
  denoise: "Denoise",
  inpaint: "Inpaint",
  learn: "Learn",
  approximate: "Approximate",
};
type Name = keyof typeof TITLES;
const NAMES = Object.keys(TITLES) as Name[];

await isolate();

/** Made when the first photograph has opened. */
let panels: Record<Name, Panel> | undefined;

const tab = (name: Name) => [name, { text: TITLES[name], panel: find(`#${name}`) }];
const tabList = tabs<Name>({
  label: "What to do with the image",
  tabs: Object.fromEntries(NAMES.map(tab)),
  onSelect(name) {
    history.replaceState(null, "", `#${name}`);
    showSelected();
  },
});

const source = new PhotoSource(find("#source"), (photo, isOwn) => {
  panels ??= makePanels(photo);
  // The learner is last, since it tells Approximate of the change.
  for (const name of ["denoise", "inpaint", "approximate", "learn"] as const)
    panels[name].open(photo);
  showSelected();
  if (isOwn) tabList.element.scrollIntoView();
});

function destinationsFrom(origin: Name): Destinations {
  const openIn = (name: Name) => (photo: Photo) => {
    // The tab that made the result is left first, or it would start on that result.
    tabList.select(name);
    source.adopt(photo);
    tabList.element.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
  };
  return NAMES.filter((name) => name !== origin).map((name) => [TITLES[name], openIn(name)]);
}

function makePanels(photo: Photo): Record<Name, Panel> {
  const parts = (name: Name) => [find(`#${name}`), photo, destinationsFrom(name)] as const;
  const learn = new LearnPanel(find("#learn"), photo);
  const made = {
    denoise: new DenoisePanel(...parts("denoise")),
    inpaint: new InpaintPanel(...parts("inpaint")),
    learn,
    approximate: new ApproximatePanel(...parts("approximate"), learn),
  };
  find("#dock").append(...Object.values(made).map(({ reports }) => reports));
  find("#main").classList.remove("loading");
  return made;
}

function showSelected(): void {
  if (!panels) return;
  for (const name of NAMES) {
    panels[name].reports.classList.toggle("elsewhere", name !== tabList.selected);
  }
  panels[tabList.selected].show();
}

function followAddress(): void {
  const name = location.hash.slice(1);
  if (Object.hasOwn(TITLES, name)) tabList.select(name as Name);
}

const status = new Status();
find("#dock").append(status.element);
find("#tabs").append(tabList.element);
addEventListener("hashchange", followAddress);
followAddress();
void source.openSample(tabList.selected === "denoise" ? NOISY_PHOTOGRAPH : PHOTOGRAPHS.camera);
// Compiles while the first sample loads.
init().catch(status.fail);
