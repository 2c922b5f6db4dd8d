import { button } from "../controls.ts";
import { el } from "../dom.ts";
import type { Editor } from "./editor.ts";
import type { Line } from "./execute.ts";
import "./programs.css";
import type { Reply, Request } from "./serve.ts";

export interface RunnableOptions {
  /** Starts the page's worker, a module that calls `servePrograms` of serve.ts. */
  startWorker(): Worker;
  /** The code of earlier blocks, which runs first and prints nothing. */
  before?(): string[];
  /** The name of one of the worker's `checks`, which makes this an exercise. */
  check?: string;
  /** For those who cannot see the page. */
  label?: string;
}

export interface Runnable {
  /** As the reader has left it. */
  readonly code: string;
}

/** Timers and promises that a program did not await get this long after its last line. */
const LINGER_MS = 10_000;
const VERDICTS: Partial<Record<Line["kind"], string>> = { right: "Right. ", wrong: "Not yet. " };

function lineElement({ kind, text, expression }: Line): HTMLElement {
  const verdict = VERDICTS[kind];
  return el(
    "div",
    { class: `program-line ${kind}` },
    expression && el("span", { class: "program-expression" }, `${expression} → `),
    verdict && el("strong", {}, verdict),
    text,
  );
}

/** How many characters of the block come before the place that was clicked. */
function caretIn(block: HTMLElement): number {
  const { anchorNode, anchorOffset } = getSelection() as Selection;
  if (!anchorNode || !block.contains(anchorNode)) return 0;
  const range = new Range();
  range.setStart(block, 0);
  range.setEnd(anchorNode, anchorOffset);
  return range.toString().length;
}

class ProgramBlock implements Runnable {
  private readonly original: string;
  private readonly output = el("div", {
    class: "program-output",
    role: "log",
    "aria-label": "Output",
  });
  private readonly state = el("span", { class: "hint program-state", role: "status" });
  private readonly runButton = button("", () => (this.isRunning ? this.stop() : this.run()), {
    small: true,
    primary: true,
  });
  private readonly editButton = button("Edit", () => (this.editor ? this.reset() : this.edit()), {
    small: true,
  });
  private editor?: Editor;
  private worker?: Worker;
  private isRunning = false;

  constructor(
    private readonly block: HTMLElement,
    private readonly options: RunnableOptions,
  ) {
    this.original = (block.textContent ?? "").trimEnd();
    const frame = el("div", { class: "program" });
    block.replaceWith(frame);
    const tools = el(
      "div",
      { class: "program-tools row" },
      this.runButton,
      this.editButton,
      this.state,
    );
    frame.append(block, tools, this.output);
    block.addEventListener("click", () => getSelection()?.isCollapsed && this.edit());
    this.show(false, "");
  }

  get code(): string {
    return this.editor?.code ?? this.original;
  }

  private show(isRunning: boolean, state: string): void {
    this.isRunning = isRunning;
    this.runButton.textContent = isRunning ? "Stop" : this.options.check ? "Check" : "Run";
    this.state.textContent = state;
  }

  private print(line: Line): void {
    this.output.append(lineElement(line));
    this.output.tabIndex = 0; // so that a keyboard can scroll it
    this.output.scrollTop = line.kind === "log" ? 0 : this.output.scrollHeight;
  }

  private async edit(): Promise<void> {
    const caret = caretIn(this.block);
    try {
      const { replaceWithEditor } = await import("./editor.ts");
      this.editor ??= replaceWithEditor(this.block, this.original, {
        label: this.options.label ?? "Program",
        caret,
        onChange: () => this.markStale(),
        onRun: () => this.run(),
      });
      this.editor.focus();
      this.editButton.textContent = "Reset";
      if (!this.isRunning) this.show(false, "Ctrl+Enter or ⌘+Enter runs it.");
    } catch {
      this.print({ kind: "error", text: "The editor could not be loaded. Reload the page." });
    }
  }

  /** An edit like any other, so Undo brings the reader's code back. */
  private reset(): void {
    (this.editor as Editor).code = this.original;
    this.output.replaceChildren();
    this.stop("");
  }

  private markStale(): void {
    if (!this.isRunning && !this.output.hasChildNodes()) return;
    this.output.classList.add("stale");
    if (!this.isRunning) this.finish();
  }

  private finish(): void {
    const isStale = this.output.classList.contains("stale");
    const ending = this.output.hasChildNodes() ? "Finished." : "Finished, with nothing to show.";
    this.show(false, isStale ? "This output is from before your last change." : ending);
  }

  private stop(state = "Stopped."): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.show(false, state);
  }

  private run(): void {
    const { startWorker, before, check } = this.options;
    this.stop();
    this.output.replaceChildren();
    this.output.classList.remove("stale");
    this.show(true, "Running…");

    const worker = (this.worker = startWorker());
    worker.onerror = () => {
      this.print({ kind: "error", text: "The page's worker did not start. Reload the page." });
      this.stop("");
    };
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (worker !== this.worker) return;
      if (data === "done") setTimeout(() => worker.terminate(), LINGER_MS);
      else this.print(data);
      if (data === "done" || !this.isRunning) this.finish();
    };
    worker.postMessage({ code: this.code, before: before?.() ?? [], check } satisfies Request);
  }
}

/**
 * Lets the reader edit and run the JavaScript in a `<pre>`, with its output below. Nothing runs
 * until they ask, and the code comes only from the page and from what they type.
 */
export function makeRunnable(block: HTMLElement, options: RunnableOptions): Runnable {
  return new ProgramBlock(block, options);
}
