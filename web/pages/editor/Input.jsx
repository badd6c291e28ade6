import { useLayoutEffect, useRef } from "preact/hooks";
import { draft, runTyped } from "../../session/draft.js";
import { createEditor, markFault } from "./editor.js";
import { replaceText } from "./recall.js";

/** The editor, which holds the session's draft.
 * @param {{submit: {current: () => void}}} props `submit` is given the function that runs the editor's text */
export function Input({ submit }) {
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => {
    async function runText() {
      const script = view.state.doc.toString();
      if (!script.trim()) return;
      const fault = await runTyped(script, () => replaceText(view, ""));
      if (fault !== undefined) markFault(view, fault);
    }
    submit.current = runText;
    const view = createEditor(/** @type {HTMLElement} */ (host.current), runText, (text) => {
      draft.value = text;
    });
    const stop = draft.subscribe((text) => {
      if (text !== view.state.doc.toString()) replaceText(view, text);
    });
    return () => {
      stop();
      view.destroy();
    };
  }, []);
  return <div class="editor-host" ref={host} />;
}
