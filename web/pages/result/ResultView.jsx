import "./result.css";
import { useLayoutEffect } from "preact/hooks";
import { eventCursor, isWorking, outcome } from "../../session/session.js";
import { classes, count, latency, list, shorten } from "../../ui/format.js";
import { lazy } from "../../ui/Lazy.jsx";
import { MenuItem } from "../../ui/Menu.jsx";
import { NodeName } from "../../ui/NodeName.jsx";
import { Empty, Scroller, Switch } from "../../ui/Panel.jsx";
import { useReveal } from "../../ui/useReveal.js";
import { instruments, lastCommand, resultTab, resultTabs, show } from "../stage/direction.js";
import { regrouping } from "../stage/key/state.js";
import { showPlace } from "../stage/place.js";
import { moving, shot, withheld } from "../stage/player.js";
import { guided, hasOutput, sentence, timed } from "../stage/telling.js";
import { ViewPanel } from "../stage/ViewPanel.jsx";
import { Failure } from "./Failure.jsx";
import { LongText } from "./LongText.jsx";
import { Notes } from "./Notes.jsx";
import { Rows } from "./Rows.jsx";

/** @import { Event, Result, Stats } from "../../engine/types" */

const mostOutputs = 20;
/** How many characters are shown at first, of a command's text and of one step of a trace. */
const mostText = 50_000;
const mostStep = 400;
/** The kinds of event that are left to the trace and the narration. */
const routine = ["route", "message", "append", "apply", "state", "answer", "late", "done"];
/** Text that is laid out with spaces must not wrap. */
const hasColumns = / {2}|\t/;

const Signals = lazy(() => import("../signals/SignalsTab.jsx").then((module) => module.SignalsTab));

const RaceResult = lazy(() => import("./RaceResult.jsx").then((module) => module.RaceResult));

const Sequence = lazy(() => import("./Sequence.jsx").then((module) => module.Sequence));

/** What can be shown about the last script. @type {Record<string, import("preact").ComponentType>} */
const tabs = {
  Output,
  Trace: () => <Trace steps={shot.value.cue.seen} />,
  Sequence,
  Signals: () => <Signals onPick={showPlace} />,
};

export function ResultView() {
  const { results, quiet } = outcome.value;
  const last = results.at(-1);
  useLayoutEffect(() => {
    // A new failure must not hide behind another tab.
    if (resultTab.value && results.some(({ ok }) => !ok)) resultTab.value = "Output";
  }, [results]);
  const tab = resultTab.value ?? "Output";
  const Tab = tabs[tab];
  const box = useReveal(
    [
      ".output:has(.failure)",
      ".output:last-child .column-pager",
      ".output:last-child:not(:has(.warning)) .rows",
      ".output:last-child",
    ],
    [results, tab, withheld.value],
  );
  if (!last || last.action === "clear" || withheld.value) {
    return (
      <ViewPanel name="Result">
        <Empty>Each command's answer and its cost appear here.</Empty>
      </ViewPanel>
    );
  }
  // The answer has its room from the start, and is seen only once it has come back.
  const isUnderWay = moving.value || regrouping.value || isWorking.value;
  const awaited = tab === "Output" && (isUnderWay || eventCursor.value !== undefined);
  const failures = results.filter(({ ok }) => !ok).length;
  // A quiet script has no results for the commands that succeeded, so it cannot count them.
  const failed = quiet ? count(failures, "command") : `${count(results.length, "command")}, ${failures}`;
  const commands = failures > 0 && results.length > 1 && `${failed} failed`;
  // The box may show only the first few rows.
  const facts = [commands, last.rows && count(last.rows.length, "row")].filter(Boolean).join(" · ");
  const about = (
    <div class={classes("result-about", awaited && "awaited")}>
      <span>{facts}</span>
      {last.ok && last.stats && tab !== "Signals" && <Cost result={last} stats={last.stats} />}
    </div>
  );
  const tools = (instruments.value || resultTab.value) && (
    <Switch label="Show" options={resultTabs} chosen={tab} onChoose={show} />
  );
  const menu =
    !tools &&
    resultTabs.slice(1).map((name) => (
      <MenuItem key={name} onClick={() => show(name)}>
        {name}
      </MenuItem>
    ));
  return (
    <ViewPanel name="Result" about={about} tools={tools} menu={menu}>
      <div key={tab} class={classes("result-body", awaited && "awaited")} data-anchor="result" data-is="result">
        {tab === "Output" && <Notes results={results} about="answer" />}
        <Scroller key={results} boxRef={box}>
          <Tab />
        </Scroller>
        {tab === "Output" && <Notes results={results} about="wording" />}
      </div>
    </ViewPanel>
  );
}

function Output() {
  const { results } = outcome.value;
  const failed = results.filter(({ ok }) => !ok).slice(0, mostOutputs);
  // The stage has played a lesson's own script, so the result leaves it the room and repeats none of that.
  const brief = guided.value && lastCommand.value === "lesson" && !resultTab.value;
  const speaking = results.filter(
    (result) => result.ok && (hasOutput(result) || result.race || (result.text && !brief)),
  );
  const wanted = new Set([...failed, ...speaking.slice(-mostOutputs), results[results.length - 1]]);
  const shown = results.filter((result) => wanted.has(result));
  return shown.map((result, i) => <One key={i} result={result} titled={shown.length > 1} brief={brief} />);
}

/** @param {{result: Result, titled: boolean, brief: boolean}} props */
function One({ result, titled, brief }) {
  const { command, error, rows, text, warnings, trace } = result;
  if (result.race && !error) {
    return (
      <div class="output">
        <RaceResult race={result} />
      </div>
    );
  }
  const isNews = (/** @type {Event} */ event) =>
    !routine.includes(event.kind) && !text?.includes(event.text) && (moving.value || event.text !== sentence.value);
  const highlights = brief ? [] : (result.events ?? []).filter(isNews).slice(0, mostOutputs);
  return (
    <div class={classes("output", Boolean(warnings?.length) && "warned")}>
      {titled && <code class="echo clipped">› {shorten(command, 200)}</code>}
      {error && <Failure error={error} brief={brief} />}
      {warnings?.map((warning) => (
        <p key={warning} class="warning">
          <b>Warning</b> <LongText text={warning} />
        </p>
      ))}
      {rows && <Rows result={result} counted={!titled} />}
      {text && (
        <pre class={classes(!hasColumns.test(text) && "sentences")}>
          <LongText text={text} most={mostText} />
        </pre>
      )}
      {!error && !rows && !text && <p class="done">✓ Done</p>}
      {!error && !rows && !trace && highlights.length > 0 && <Trace steps={highlights} />}
      {trace && <Trace steps={result.events ?? []} />}
    </div>
  );
}

/** @param {{steps: Event[]}} props */
function Trace({ steps }) {
  if (steps.length === 0) return <p class="quiet">Nothing happened inside the cluster.</p>;
  const hasTimes = timed.value && steps.some(({ kind }) => kind === "message");
  return (
    <ol class={classes("trace", hasTimes && "timed")}>
      {steps.map(({ node, text, at_us = 0, due_us = at_us }, i) => (
        <li key={i}>
          {hasTimes && (
            <span class="quiet" title="Model time since the command began. A message is listed when it arrives">
              {latency(due_us)}
            </span>
          )}
          <span>{node && <NodeName name={node} />}</span>
          <span>
            <LongText text={text} most={mostStep} />
          </span>
        </li>
      ))}
    </ol>
  );
}

/** SSTables and tombstones are named only when the read met some, so that they wait for their own lessons.
 * @param {{result: Result, stats: Stats}} props */
function Cost({ result: { rows, events = [] }, stats }) {
  const { partitions, nodes, sstables, rows_scanned, tombstones, latency_us } = stats;
  const metFiles = sstables > 0 || events.some(({ kind }) => kind === "skip-sstable" || kind === "row-cache");
  /** @type {[shown: unknown, text: string, meaning: string][]} */
  const costs = [
    [true, count(partitions, "partition"), "Partitions that were written, requested or scanned"],
    [true, count(nodes.length, "node"), `Sent the request: ${list(nodes) || "none"}`],
    [
      rows && metFiles,
      count(sstables, "SSTable") + (sstables && nodes.length > 1 ? " in all" : ""),
      "SSTables whose data was read, on all those nodes together",
    ],
    [rows, `${count(rows_scanned, "row")} scanned`, "Live rows examined before any filtering"],
    [
      rows && tombstones,
      count(tombstones, "tombstone"),
      "The largest number of tombstones that one replica had to read",
    ],
    [
      timed.value && latency_us,
      `${latency(latency_us)} (model)`,
      "How long the coordinator took to answer. The simulator's model calculates this time. It is not measured",
    ],
  ];
  return (
    <ul class="cost" aria-label="Cost" data-is="cost">
      {costs.map(
        ([shown, text, meaning]) =>
          Boolean(shown) && (
            <li key={meaning} class="badge accent" title={meaning}>
              {text}
            </li>
          ),
      )}
    </ul>
  );
}
