import { init } from "linear-factors/pca";
import { find } from "../../kit/dom.ts";
import { Figure } from "./figure.ts";
import { Settings } from "./settings.ts";
import { keepInAddressBar, sharingTools } from "./sharing.ts";

type Build = (figure: Figure) => void | Promise<void>;

/** A figure's id is the name of its file. */
const BUILDERS = import.meta.glob<Build>("../figures/*.ts", { import: "default" });

/** Builds a `<figure>` of the lesson, or of its own page. `show` then puts it in its place. */
export async function mount(
  element: HTMLElement,
  query: string,
): Promise<{ figure: Figure; show(): void }> {
  const isEmbedded = document.body.classList.contains("embedded");
  const build = await BUILDERS[`../figures/${element.id}.ts`]();
  await init(); // After the import, so that it loads the entry points that this figure uses.

  const settings = new Settings(query);
  const figure = new Figure(element, settings);
  await build(figure);
  for (const problem of settings.problems()) figure.status.show("warning", problem);
  figure.refresh();

  function show(): void {
    find(".figure-stage", element).replaceChildren(...figure.parts);
    find("figcaption", element).append(sharingTools(element, settings, isEmbedded));
    if (isEmbedded) keepInAddressBar(settings);
    element.classList.add("ready");
    // A canvas does not redraw itself when the font of its symbols arrives.
    void document.fonts.ready.then(figure.refresh);
  }
  return { figure, show };
}
