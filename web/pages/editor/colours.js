import { Decoration, EditorView } from "@codemirror/view";
import { tokensIn } from "../../views/code/tokens.js";

/** How far back to look for the start of a comment or a string, so that a long script does not slow typing. */
const lookBehind = 50_000;

/** @param {EditorView} view */
function coloursInSight({ state, viewport }) {
  const start = state.doc.lineAt(Math.max(0, viewport.from - lookBehind)).from;
  const marks = [];
  for (const { from, to, name } of tokensIn(state.sliceDoc(start, Math.min(viewport.to, start + 4 * lookBehind)))) {
    if (start + to > viewport.from) marks.push(Decoration.mark({ class: name }).range(start + from, start + to));
  }
  return Decoration.set(marks);
}

export const colours = EditorView.decorations.of(coloursInSight);
