// Lays a command's events out against the model's time: a lane for each node, and a column from each moment at which
// something happens to the next.
import { byNodeNumber } from "../../ui/format.js";
import { isAnswer, messageLabel } from "../../views/cue.js";

/** @import { Event } from "../../engine/types" */
/** @typedef {{event: Event, index: number, times: number, label: string}} Mark one event, or several alike */
/** @typedef {{start: number, end: number}} Span moments, which layOut turns into the numbers of columns */
/** @typedef {Mark & Span & {from: number, to: number, answers: boolean}} Arrow */
/** @typedef {Span & {lane: number, marks: Mark[]}} Steps what a node does by itself at one moment */

/** Past this many nodes, all but the first share a lane. */
const mostLanes = 6;
/** Past this many events, only what passes between nodes is drawn, if anything does. */
const mostWithSteps = 40;
const mostArrows = 120;
/** Parts things that take no time in the model, such as the streams of a repair. It is less than a microsecond. */
const instant = 1e-4;
/** The time is written wherever this share of the whole has passed in one column. */
const longShare = 0.1;

/** @type {Record<string, string>} */
const labels = {
  append: "log",
  apply: "memtable",
  "read-memtable": "memtable",
  "read-sstable": "read",
  "skip-sstable": "skip",
  "index-search": "index",
  "hint-stored": "hint",
  "hint-skipped": "no hint",
  "hints-delivered": "hints",
  slice: "rows",
};

/** @param {Event} event */
const isMessage = ({ kind }) => kind === "message" || kind === "late";

/** @param {Event} event */
const crosses = (event) => isMessage(event) || ["stream", "compare", "hints-delivered"].includes(event.kind);

/** These say something in words, and are no step of a node. @param {Event} event */
const isRemark = ({ kind, reason }) => kind === "done" || kind === "answer" || (kind === "state" && !reason);

/** @param {Event} event */
function labelOf({ kind, verb, sstable, reason }) {
  if (kind === "state" && reason) return reason;
  const word = kind === "hold" ? "held" : (verb ?? labels[kind] ?? kind.replace("-", " "));
  return kind.endsWith("-sstable") ? `${word} #${sstable}` : word;
}

/** @param {Event[]} events */
function lanesOf(events) {
  const named = events.flatMap((event) => [event.node ?? "", (crosses(event) && event.to) || ""]);
  const [first, ...rest] = [...new Set(named.filter(Boolean))];
  const sorted = rest.length < mostLanes ? rest.sort(byNodeNumber) : [];
  const own = first ? [first, ...sorted] : [];
  const laneOf = (name = first) => (own.includes(name) ? own.indexOf(name) : own.length);
  return { own, others: rest.length - sorted.length, laneOf };
}

/** Adds a mark, or counts it with an equal one. @template {Mark} T
 * @param {Map<string, T>} marks @param {unknown[]} identity @param {T} mark */
function tally(marks, identity, mark) {
  const equal = marks.get(identity.join());
  if (equal) equal.times++;
  else marks.set(identity.join(), mark);
}

/** @param {Event[]} events @param {(name?: string) => number} laneOf */
function marksOf(events, laneOf) {
  const arrows = /** @type {Map<string, Arrow>} */ (new Map());
  const steps = /** @type {Map<string, Mark & {lane: number, start: number}>} */ (new Map());
  const withSteps = events.length <= mostWithSteps || !events.some(crosses);
  let moment = 0;
  events.forEach((event, index) => {
    const { kind, at_us: at = 0, sent_us: sent = 0, due_us: due = at, lost } = event;
    const [from, to, label] = [laneOf(event.node), laneOf(event.to), labelOf(event)];
    const mark = { event, index, times: 1, label };
    moment = Math.max(moment, at);
    if (crosses(event)) {
      const takesTime = isMessage(event) && (sent < due || event.node === event.to);
      const span = takesTime ? { start: sent, end: due } : { start: moment, end: moment + instant };
      const identity = [label, from, to, lost, kind, ...(takesTime ? [sent, due] : [at])];
      if (!takesTime && !arrows.has(identity.join())) moment = span.end;
      tally(arrows, identity, { ...mark, ...span, from, to, answers: isAnswer({ ...event, kind: "message" }) });
    } else if (!isRemark(event) && (withSteps || kind === "timeout")) {
      tally(steps, [label, from, at], { ...mark, lane: from, start: moment });
    }
  });
  return { arrows: [...arrows.values()], steps: [...steps.values()], withSteps };
}

/** The time from each request's arrival until its answer leaves. @param {Arrow[]} arrows */
const staysOf = (arrows) =>
  arrows.flatMap(({ answers, from, start: end, event }, i) => {
    const isItsRequest = (/** @type {Arrow} */ other) =>
      !other.answers && other.event.to === event.node && other.event.client === event.client && other.end <= end;
    const request = answers && arrows.slice(0, i).findLast(isItsRequest);
    return request ? [{ lane: from, start: request.end, end }] : [];
  });

/** Of messages that differ only in their replica, the lowest has the name for all. @param {Arrow[]} arrows */
function namedOf(arrows) {
  const lowestLast = arrows.toSorted((a, b) => a.from + a.to - (b.from + b.to));
  const kindOf = (/** @type {Arrow} */ { label, start, end, event }) => [label, start, end, event.lost].join();
  const lowest = new Set(new Map(lowestLast.map((arrow) => [kindOf(arrow), arrow])).values());
  return arrows.filter((arrow) => lowest.has(arrow));
}

/** One name for the requests that a client sent together, such as one step of Paxos. @param {Arrow[]} arrows */
export function roundsOf(arrows) {
  // The last of a round has its name, and it is a lost one only if all were lost.
  const requests = arrows
    .filter(({ answers, event }) => !answers && event.verb)
    .sort((a, b) => Number(b.event.lost ?? 0) - Number(a.event.lost ?? 0));
  const named = requests.map(({ event, index, start }) => {
    const label = messageLabel(event.verb === "digest" ? "data" : (event.verb ?? ""));
    return { event, index, times: 1, label, column: start };
  });
  return [...new Map(named.map((mark) => [[mark.event.client, mark.column, mark.label].join(), mark])).values()];
}

/** Gives each mark of one row the columns up to the next. Marks of one moment share their columns.
 * @template {{column: number}} T @param {T[]} marks @param {number} end */
export function inOneRow(marks, end) {
  const starts = [...new Set(marks.map(({ column }) => column))].sort((a, b) => a - b);
  return starts.map((start, i) => ({
    start,
    end: starts[i + 1] ?? end,
    marks: marks.filter(({ column }) => column === start),
  }));
}

/** The moments whose time is written: the first, and the end of each long wait unless an answer says it.
 * @param {number[]} moments @param {number[]} answered */
function ticksOf(moments, answered) {
  const whole = moments[moments.length - 1] - moments[0];
  if (whole < 1) return [];
  const followsWait = (/** @type {number} */ i) => moments[i] - moments[i - 1] >= Math.max(whole * longShare, 1);
  const starts = moments.flatMap((at, i) => (i === 0 || (followsWait(i) && !answered.includes(at)) ? [i] : []));
  return starts.map((start, i) => ({ start, end: starts[i + 1] ?? moments.length, at: Math.round(moments[start]) }));
}

/** @param {Event[]} events */
export function layOut(events) {
  const { own, others, laneOf } = lanesOf(events);
  const all = marksOf(events, laneOf);
  const kept = all.arrows.slice(0, mostArrows);
  const answers = events.flatMap((event, index) =>
    event.kind === "answer" ? [{ event, index, failed: events[index - 1]?.kind === "timeout" }] : [],
  );
  const answered = answers.map(({ event }) => event.at_us ?? 0);
  const moments = [
    ...new Set([
      0,
      ...kept.flatMap(({ start, end }) => [start, end]),
      ...all.steps.map(({ start }) => start),
      ...answered,
    ]),
  ].sort((a, b) => a - b);
  /** @template {Span} T @param {T} span */
  const inColumns = (span) => ({ ...span, start: moments.indexOf(span.start), end: moments.indexOf(span.end) });
  // What a node sends to itself crosses no lane. It shows as the time for which that node is busy.
  const arrows = kept.filter(({ from, to, event }) => from !== to || event.lost).map(inColumns);

  /** @type {Map<string, Steps>} */
  const steps = new Map();
  for (const { lane, start: moment, ...mark } of all.steps) {
    const start = moments.indexOf(moment);
    const group = steps.get(`${lane} ${start}`) ?? { lane, start, end: start + 1, marks: [] };
    steps.set(`${lane} ${start}`, { ...group, marks: [...group.marks, mark] });
  }
  return {
    own,
    others,
    arrows,
    verbs: namedOf(arrows),
    steps: [...steps.values()],
    stays: staysOf(kept).map(inColumns),
    answers: answers.map((answer) => ({ ...answer, column: moments.indexOf(answer.event.at_us ?? 0) })),
    ticks: ticksOf(moments, answered),
    /** The microseconds of each column but the last, which has no end. */
    lengths: moments.slice(1).map((moment, i) => moment - moments[i]),
    leftOut: { steps: !all.withSteps, arrows: all.arrows.length - kept.length },
  };
}
