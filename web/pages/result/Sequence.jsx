import "./sequence.css";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { allEvents, eventCursor, outcome } from "../../session/session.js";
import { classes, count, latency } from "../../ui/format.js";
import { NodeName } from "../../ui/NodeName.jsx";
import { clientColour, clientsOf, mostClients, mostRecorded, requestsOf } from "../../views/race/turns.js";
import { showEvent } from "../timeline/playback.js";
import { inOneRow, layOut, roundsOf } from "./sequence.js";

/** @import { Event, Result } from "../../engine/types" */
/** @import { Arrow, Mark } from "./sequence.js" */

/** A place in the grid. The first row is the axis, and the first column has the names of the lanes.
 * @param {{start: number, end: number}} span @param {number} lane @param {number} lastLane */
const area = ({ start, end }, lane, lastLane = lane) => ({
  gridColumn: `${start + 2} / ${Math.max(end, start + 1) + 2}`,
  gridRow: `${lane + 2} / ${lastLane + 3}`,
});

/** A client's answer says how long its command took, as the stage does. The axis counts from the start of the race.
 * @param {Result} race @param {Event} answer */
function tookLabel(race, { client, at_us = 0 }) {
  const turn = requestsOf(race).find(({ turn }) => turn.client === client && turn.ended_us >= at_us)?.turn;
  return `${client} took ${latency(at_us - (turn?.started_us ?? 0))}`;
}

/** The last command against the model's time, node by node. Choosing a step moves the event cursor to it. */
export function Sequence() {
  const all = allEvents.value;
  const layout = useMemo(() => layOut(all), [all]);
  const { own, others, arrows, verbs, steps, stays, answers, ticks, lengths, leftOut } = layout;
  const cursor = eventCursor.value;
  const last = outcome.value.results.at(-1);
  const racers = last?.race ? clientsOf(last) : [];
  const isRace = racers.length > 1;
  // The messages of a race overlap, so their names go under the lanes, in a row for each client.
  const hasRows = racers.length <= mostClients;
  const rounds = isRace && hasRows ? roundsOf(arrows) : [];
  const indexes = [...(rounds.length ? rounds : verbs), ...answers, ...steps.flatMap(({ marks }) => marks)].map(
    ({ index }) => index,
  );
  const current = Math.max(-1, ...indexes.filter((index) => index < (cursor ?? 0)));
  const ref = useRef(/** @type {HTMLFieldSetElement | null} */ (null));
  useLayoutEffect(() => {
    ref.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [current]);
  const cutShort = all.length > mostRecorded && `Only the first ${count(mostRecorded, "step")} were recorded.`;
  if (indexes.length === 0)
    return (
      <p class="quiet">
        {cutShort ? `${cutShort} No message between nodes is among them.` : "The last command sent no messages."}
      </p>
    );
  const colourOf = (/** @type {Mark["event"]} */ { client }) => clientColour(racers, client);
  const lanes = own.length + Math.min(others, 1);
  const answerMarks = answers.map((answer) => {
    const { event, failed } = answer;
    const label =
      last && isRace ? tookLabel(last, event) : `${failed ? "error" : "answer"} ${latency(event.at_us ?? 0)}`;
    return { ...answer, times: 1, label };
  });
  const below = [...answerMarks, ...rounds];
  const rows = isRace && hasRows ? racers.map((name) => below.filter(({ event }) => event.client === name)) : [below];
  const whole = Math.max(1, ...lengths);
  const columns = lengths.map((length) => `minmax(min-content, ${Math.max(length / whole, 0.001).toFixed(3)}fr)`);
  const notes = [
    ticks.length > 0 &&
      `Times come from a model. Short steps are drawn wider to fit ${hasRows ? "their names" : "the answers"}.`,
    cutShort,
    leftOut.arrows > 0 && `${count(leftOut.arrows, "later message is", "later messages are")} left out.`,
  ].filter(Boolean);
  return (
    <fieldset
      class={classes("sequence", isRace && "of-race")}
      ref={ref}
      aria-label={`Sequence${leftOut.steps ? ", without the steps inside each node" : ""}`}
      style={{
        "--columns": [...columns, ticks.length ? "max-content" : "auto"].join(" "),
        "--lanes": Math.max(lanes, 1),
      }}
    >
      {ticks.map((tick) => (
        <span key={tick.start} class="tick" style={area(tick, -1)}>
          {tick.at === 0 ? "0" : latency(tick.at)}
        </span>
      ))}
      {[...own, ...(others ? [""] : [])].map((name, lane) => (
        <span key={name} class="lane" style={{ gridRow: lane + 2 }}>
          {name ? <NodeName name={name} /> : <span class="badge">+{others}</span>}
        </span>
      ))}
      {stays.map((stay, i) => (
        <span key={i} class="stay" style={area(stay, stay.lane)} />
      ))}
      {answers.map(({ event, index, column, failed }) => (
        <span
          key={index}
          class={classes("answer-line", failed && "failed")}
          style={area({ start: column, end: 0 }, 0, lanes + (rows.length > 1 ? racers.indexOf(event.client ?? "") : 0))}
        />
      ))}
      {arrows.map((arrow) => (
        <Line key={arrow.index} arrow={arrow} colour={isRace ? colourOf(arrow.event) : undefined} />
      ))}
      {(isRace ? [] : verbs).map((arrow) => (
        <span
          key={arrow.index}
          class={classes("verb", arrow.answers && "leaves")}
          style={area(arrow, arrow.answers ? arrow.from : arrow.to)}
        >
          <Step mark={arrow} current={current} />
        </span>
      ))}
      {steps.map((group) => (
        <span key={group.marks[0].index} class="own-steps" style={area(group, group.lane)}>
          {group.marks.map((mark) => (
            <Step key={mark.index} mark={mark} current={current} />
          ))}
        </span>
      ))}
      {rows.flatMap((row, i) =>
        inOneRow(row, lengths.length + 1).map(({ marks, ...span }) => {
          // An answer at the very end has its words before its line.
          const isLast = span.start === lengths.length && span.start > 0 && below.length === 1;
          const failed = marks.some((mark) => "failed" in mark && mark.failed);
          return (
            <span
              key={marks[0].index}
              class={classes("answered", isLast && "last", failed && "failed")}
              style={{
                ...area(isLast ? { start: 0, end: span.start } : span, lanes + i),
                ...(isRace && colourOf(marks[0].event)),
              }}
            >
              {marks.map((mark) => (
                <Step key={mark.index} mark={mark} current={current} />
              ))}
            </span>
          );
        }),
      )}
      <span class="sequence-note quiet" style={{ gridRow: lanes + rows.length + 2 }}>
        {notes.join(" ")}
      </span>
    </fieldset>
  );
}

/** @param {Mark} mark */
const stateOf = ({ event, index }) =>
  classes(event.lost && "lost", event.kind === "late" && "late", index >= (eventCursor.value ?? Infinity) && "ahead");

/** A message, from the middle of its sender's lane to the middle of its receiver's.
 * @param {{arrow: Arrow, colour?: object}} props */
function Line({ arrow, colour }) {
  const { from, to, index, event } = arrow;
  const top = Math.min(from, to);
  const height = (/** @type {number} */ lane) => `${(100 * (lane - top + 0.5)) / (Math.abs(to - from) + 1)}%`;
  return (
    <span class={classes("arrow", stateOf(arrow))} style={{ ...area(arrow, top, Math.max(from, to)), ...colour }}>
      <svg aria-hidden="true">
        <marker id={`head-${index}`} orient="auto" refX="4" refY="2" markerWidth="4" markerHeight="4">
          <path d="M0 0L4 2L0 4z" />
        </marker>
        <line y1={height(from)} x2="100%" y2={height(to)} marker-end={event.lost ? undefined : `url(#head-${index})`} />
      </svg>
    </span>
  );
}

/** @param {{mark: Mark, current: number}} props */
function Step({ mark, current }) {
  const { event, index, times, label } = mark;
  const name = `${event.lost ? "✗ " : ""}${label}${times > 1 ? ` ×${times}` : ""}`;
  return (
    <button
      type="button"
      class={stateOf(mark)}
      title={event.text}
      aria-label={`${name}: ${event.text}`}
      aria-current={index === current ? "step" : undefined}
      onClick={() => showEvent(index)}
    >
      {name}
    </button>
  );
}
