import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  moveCompletionSelection,
  startCompletion,
} from "@codemirror/autocomplete";
import { history, historyKeymap, insertNewlineKeepIndent, standardKeymap } from "@codemirror/commands";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, placeholder, tooltips } from "@codemirror/view";
import { colours } from "./colours.js";
import { complete } from "./complete.js";
import { isFinished } from "./finished.js";
import { recallKeymap } from "./recall.js";

/** @type {import("@codemirror/state").StateEffectType<{from: number, to: number}>} */
const fault = StateEffect.define();

const faultMark = StateField.define({
  create: () => Decoration.none,
  update(marks, transaction) {
    const range = transaction.effects.find((effect) => effect.is(fault))?.value;
    if (range) return Decoration.set(Decoration.mark({ class: "fault" }).range(range.from, range.to));
    return transaction.docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Underlines the word at an error's place. @param {EditorView} view @param {number} offset */
export function markFault(view, offset) {
  const from = Math.min(offset, view.state.doc.length - 1);
  const to = view.state.wordAt(from + 1)?.to ?? from + 1;
  view.dispatch({ effects: [fault.of({ from, to }), EditorView.scrollIntoView(from)] });
}

/** The list of suggestions stays clear of Run, which is to the right of the editor. @param {EditorView} view */
function spaceForSuggestions(view) {
  const { right, bottom } = view.dom.getBoundingClientRect();
  return { top: 0, left: 0, right, bottom: Math.min(document.documentElement.clientHeight, bottom) };
}

const suggestionsHome = document.body.appendChild(Object.assign(document.createElement("div"), { translate: false }));

/** @param {HTMLElement} parent @param {() => void} submit @param {(text: string) => void} onEdit */
export function createEditor(parent, submit, onEdit) {
  const run = () => {
    submit();
    return true;
  };
  /** @param {EditorView} view */
  const enter = (view) => {
    const { doc, selection } = view.state;
    const isAtEnd = !doc.sliceString(selection.main.from).trim();
    return isAtEnd && isFinished(doc.toString()) ? run() : insertNewlineKeepIndent(view);
  };
  return new EditorView({
    parent,
    extensions: [
      keymap.of([
        { key: "Mod-Enter", run },
        { key: "Ctrl-Enter", run },
        // Enter never completes, and Tab leaves the editor unless there is something to complete.
        { key: "Enter", run: enter, shift: insertNewlineKeepIndent },
        { key: "Tab", run: acceptCompletion },
        { key: "Ctrl-Space", run: startCompletion },
        { key: "Escape", run: closeCompletion },
        { key: "ArrowDown", run: moveCompletionSelection(true) },
        { key: "ArrowUp", run: moveCompletionSelection(false) },
        ...recallKeymap,
        ...standardKeymap,
        ...historyKeymap,
      ]),
      history(),
      colours,
      autocompletion({ override: [complete], defaultKeymap: false, icons: false, interactionDelay: 0 }),
      tooltips({ parent: suggestionsHome, tooltipSpace: spaceForSuggestions }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        // Looking through earlier commands does not replace what was being typed.
        if (docChanged && !transactions.some((change) => change.isUserEvent("recall"))) onEdit(state.doc.toString());
      }),
      faultMark,
      placeholder("Type a command of your own"),
      EditorView.lineWrapping,
      EditorView.darkTheme.of(true),
      EditorView.contentAttributes.of({ "aria-label": "Command", tabindex: "0" }),
    ],
  });
}
