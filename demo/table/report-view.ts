import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { derivedName, download } from "../kit/files.ts";
import { Status } from "../kit/status.ts";
import type { Analysis } from "./analysis.ts";
import { type ChartView, svgOf } from "./chart.ts";
import type { Confirmation } from "./confirmation.ts";
import { reportOf } from "./report.ts";

function pageOf(title: string, report: HTMLElement): Blob {
  const head = el("head", {}, el("meta", { charset: "utf-8" }), el("title", {}, title));
  const body = el("body", { style: "max-width: 48rem; margin: 2rem auto" }, report);
  const { outerHTML } = el("html", { lang: "en" }, head, body);
  return new Blob([`<!doctype html>\n${outerHTML}\n`], { type: "text/html" });
}

/** The report, to read, copy, print or save. `show` takes the analysis, and `update` any later change. */
export function reportView(
  container: HTMLElement,
  plots: Record<"scree" | "biplot", ChartView>,
  confirmation: () => Confirmation | undefined,
): { show(analysis: Analysis): void; update(): void } {
  let current: Analysis | undefined;
  const status = new Status();
  const preview = el("div", {
    class: "paper",
    tabindex: 0,
    role: "region",
    "aria-label": "Report",
  });
  const printed = el("div", { id: "printed" });
  const named = (ending: string) => derivedName(current?.dataset.fileName ?? "", ending);
  const charts = () => Object.values(plots).flatMap((plot) => plot.chart() ?? []);
  const whole = () => current && reportOf(current, confirmation(), charts());

  /** Without the plots, since word processors drop pasted SVG. */
  async function copyReport(): Promise<void> {
    status.clear();
    try {
      const flavours = { "text/html": preview.innerHTML, "text/plain": preview.innerText };
      const blobs = Object.entries(flavours).map(([type, text]) => [
        type,
        new Blob([text], { type }),
      ]);
      await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
      status.show(
        "info",
        "The text and the tables are on the clipboard. Paste them into your paper.",
      );
    } catch {
      status.show(
        "warning",
        "The browser would not copy the report. Copy the selected text below.",
      );
      getSelection()?.selectAllChildren(preview);
    }
  }

  function saveReport(): void {
    const report = whole();
    if (report) download(named("report.html"), pageOf(named("report"), report));
  }

  const svgButton = (text: string, key: keyof typeof plots) =>
    button(text, () => {
      const chart = plots[key].chart();
      const markup = chart && new XMLSerializer().serializeToString(svgOf(chart));
      if (markup) download(named(`${key}.svg`), new Blob([markup], { type: "image/svg+xml" }));
    });

  const saveScree = svgButton("Scree plot (SVG)", "scree");
  const saveBiplot = svgButton("Biplot (SVG)", "biplot");
  const actions = [
    button("Copy the report", copyReport, { primary: true }),
    button("Print", () => print()),
    button("Report (HTML)", saveReport),
  ];
  container.append(
    el("div", { class: "row" }, ...actions, saveScree, saveBiplot),
    status.element,
    preview,
  );

  // While it has content, the stylesheet prints nothing else.
  document.body.append(printed);
  addEventListener("beforeprint", () => printed.append((container.offsetParent && whole()) || ""));
  addEventListener("afterprint", () => printed.replaceChildren());

  function update(): void {
    if (!current) return;
    status.clear();
    preview.replaceChildren(reportOf(current, confirmation()));
    saveScree.hidden = !plots.scree.chart();
    saveBiplot.hidden = !plots.biplot.chart();
  }

  return {
    show(analysis) {
      current = analysis;
      update();
    },
    update,
  };
}
