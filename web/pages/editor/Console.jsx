import "./console.css";
import { useSignalEffect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { cancel, history, isWorking, outcome, runProgress } from "../../session/session.js";
import { isRemote } from "../../session/state.js";
import { asTyped } from "../../session/typed.js";
import { beforePaint } from "../../ui/beforePaint.js";
import { classes, oneLine } from "../../ui/format.js";
import { lazy } from "../../ui/Lazy.jsx";
import { Code } from "../../views/code/Code.jsx";
import { remember } from "./recall.js";

const transcriptLength = 30;
/** A script with more lines than the transcript is shown by its first few. */
const linesOfLongScript = 5;

/** The editor is half of the page's script, so the page is drawn first. */
const Input = lazy(() => import("./Input.jsx").then((module) => module.Input));

/** The editor, under a transcript of what has run, whether it was typed or issued by a button.
 * @param {{leading: boolean, children?: import("preact").ComponentChildren}} props `leading` if Run is the next thing to do */
export function Console({ leading, children }) {
  const submit = useRef(() => {});

  useSignalEffect(() => {
    const latest = history.value.at(-1);
    if (latest && !latest.quiet) remember(asTyped.get(latest.script) ?? latest.script);
  });

  return (
    <form
      class="console"
      data-anchor="statement"
      data-is="editor"
      onSubmit={(event) => {
        event.preventDefault();
        submit.current();
      }}
    >
      <Transcript />
      <div class="console-input">
        <Input submit={submit} />
      </div>
      <footer>
        {isWorking.value && !isRemote.value && (
          <>
            <progress aria-label="Script progress" value={runProgress} />
            <button type="button" class="button" onClick={cancel}>
              Cancel
            </button>
          </>
        )}
        {children}
        <button type="submit" class={classes("button", leading && "primary")} title="Ctrl+Enter">
          Run
        </button>
      </footer>
    </form>
  );
}

/** A quiet script keeps no results to list, so its own first lines stand for them.
 * @param {{script: string, failed: boolean}} entry */
function firstLines({ script, failed }) {
  const all = script.split("\n", transcriptLength + 1);
  const lines = all.filter((line) => line.trim());
  // Nothing says which of several lines failed, so none of them is blamed.
  if (all.length <= transcriptLength)
    return lines.map((line) => ({ script: line, failed: failed && lines.length === 1 }));
  return [
    ...lines.slice(0, linesOfLongScript).map((line) => ({ script: line, failed: false })),
    { script: "…", failed },
  ];
}

function Transcript() {
  const list = useRef(/** @type {HTMLOListElement | null} */ (null));
  const entries = history.value.slice(-transcriptLength).reverse();
  const { results, replayed } = outcome.value;
  const latest = results.slice(-transcriptLength).map(({ command, ok }) => ({ script: command, failed: !ok }));
  const newest = entries[0]?.quiet ? firstLines(entries[0]) : !replayed && latest[0]?.script && latest;
  function showNewest() {
    // A quiet script is read from its start. The list is reversed, so it scrolls below zero.
    const hidden = (list.current?.firstElementChild?.clientHeight ?? 0) - (list.current?.clientHeight ?? 0);
    list.current?.scrollTo(0, entries[0]?.quiet ? -hidden : 0);
  }
  useLayoutEffect(() => beforePaint(list.current, showNewest), [history.value]);
  if (entries.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll only what has the focus
    <ol class="transcript" aria-label="History" tabIndex={0} ref={list}>
      {entries.map((entry, age) => (
        <li key={history.value.length - age}>
          {((age === 0 && newest) || [entry]).map((line, i) => (
            <div key={i} class={classes(line.failed && "failed")} title={oneLine(line.script)}>
              <Code text={oneLine(line.script)} />
            </div>
          ))}
        </li>
      ))}
    </ol>
  );
}
