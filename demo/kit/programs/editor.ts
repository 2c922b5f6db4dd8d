// Loaded only when a reader starts to edit.
import { javascript } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { minimalSetup } from "codemirror";

export interface Editor {
  code: string;
  focus(): void;
}

export interface EditorOptions {
  label: string;
  /** Where the caret starts, in characters. */
  caret: number;
  onChange(): void;
  onRun(): void;
}

/** Puts an editor in the place of a block of code. Tab is left to move the focus. */
export function replaceWithEditor(
  block: HTMLElement,
  code: string,
  options: EditorOptions,
): Editor {
  const view = new EditorView({
    doc: code,
    selection: { anchor: Math.min(options.caret, code.length) },
    extensions: [
      keymap.of([{ key: "Mod-Enter", run: () => (options.onRun(), true) }]),
      minimalSetup,
      lineNumbers(),
      indentOnInput(),
      bracketMatching(),
      javascript(),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": options.label }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && options.onChange()),
    ],
  });
  block.replaceWith(view.dom);
  return {
    get code() {
      return view.state.doc.toString();
    },
    set code(insert) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
    },
    focus: () => view.focus(),
  };
}
