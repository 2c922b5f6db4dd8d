import { init } from "linear-factors";
import { find } from "../kit/dom.ts";
import { tabs } from "../kit/tabs.ts";
import { ApproximatePanel } from "./approximate-panel.ts";
import { DenoisePanel } from "./denoise-panel.ts";
import { InpaintPanel } from "./inpaint-panel.ts";
import { LearnPanel } from "./learn-panel.ts";
import { photoSource } from "./source.ts";

const learn = new LearnPanel(find("#learn"));
const panels = {
  learn,
  approximate: new ApproximatePanel(find("#approximate"), learn),
  denoise: new DenoisePanel(find("#denoise")),
  inpaint: new InpaintPanel(find("#inpaint")),
};
type Name = keyof typeof panels;

const tabList = tabs<Name>({
  label: "What to do with the image",
  tabs: {
    learn: { text: "Learn", panel: panels.learn.element },
    approximate: { text: "Approximate", panel: panels.approximate.element },
    denoise: { text: "Denoise", panel: panels.denoise.element },
    inpaint: { text: "Inpaint", panel: panels.inpaint.element },
  },
  onSelect(name) {
    history.replaceState(null, "", `#${name}`);
    showSelected();
  },
});

function showSelected(): void {
  const selected = panels[tabList.selected];
  for (const panel of Object.values(panels)) {
    panel.status.element.classList.toggle("elsewhere", panel !== selected);
  }
  selected.show();
}

function followAddress(): void {
  const name = location.hash.slice(1);
  if (Object.hasOwn(panels, name)) tabList.select(name as Name);
}

find("#tabs").append(tabList.element);
find("#dock").append(...Object.values(panels).map(({ status }) => status.element));
addEventListener("hashchange", followAddress);
followAddress();

photoSource(find("#source"), (photo) => {
  for (const panel of Object.values(panels)) panel.open(photo);
  showSelected();
});
// Compiles while the first sample loads.
init().catch(learn.status.fail);
