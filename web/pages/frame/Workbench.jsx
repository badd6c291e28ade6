import { useRef } from "preact/hooks";
import { redo, timeline, undo as undoStep } from "../../session/session.js";
import { classes } from "../../ui/format.js";
import { Console } from "../editor/Console.jsx";
import { ResultView } from "../result/ResultView.jsx";
import { lastCommand, spotlight, stepControls, typingIsNext } from "../stage/direction.js";
import { Stage, useSpotlight } from "../stage/Stage.jsx";
import { answering, guided } from "../stage/telling.js";
import { trafficOpened } from "../stage/traffic/state.js";

/**
 * The stage, and under it the editor and the result. The editor comes first for the keyboard.
 * @param {{hidden: boolean, undo: boolean, children: import("preact").ComponentChildren}} props
 */
export function Workbench({ hidden, undo, children }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useSpotlight(ref);
  const [inLesson, own, answers] = [guided.value, lastCommand.value === "own", answering.value];
  return (
    <main
      class={classes(
        "workbench",
        inLesson && "guided",
        inLesson && own && "own",
        answers && "answering",
        trafficOpened.value && "with-traffic",
      )}
      hidden={hidden}
      data-spotlight={JSON.stringify(spotlight.value)}
      ref={ref}
    >
      <Console leading={!stepControls.value || typingIsNext.value}>
        {(undo || (inLesson && own)) && <UndoAndRedo />}
      </Console>
      {answers && <ResultView />}
      <Stage>{children}</Stage>
    </main>
  );
}

/** Redo comes first, so that Undo stays under the pointer when Redo appears. */
function UndoAndRedo() {
  const { at, tip } = timeline.value;
  return (
    <>
      <button type="button" class="button redo" title="Ctrl+Shift+Z" aria-disabled={at === tip} onClick={() => redo()}>
        Redo
      </button>
      <button type="button" class="button" title="Ctrl+Z" aria-disabled={at === 0} onClick={undoStep}>
        Undo
      </button>
    </>
  );
}
