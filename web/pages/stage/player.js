// Decides which moment of the last script every picture shows. Commands never wait for it: a new one takes over.
import { computed, effect, signal, untracked } from "@preact/signals";
import { eventCursor, outcome, session, trafficPlaying } from "../../session/state.js";
import { enlarged } from "../../ui/mode.js";
import { beatAt, beatsOf, stillAt } from "./beats.js";
import { depth, instruments, lastCommand, pictureAt, resultTab, speed } from "./direction.js";
import { readsBefore, reelOf, sceneAt, writesAt } from "./reel.js";

/** @import { Event, Query, Scene } from "../../engine/types" */
/** @import { Outcome, Session } from "../../session/state.js" */
/** @import { Cue } from "../../views/cue.js" */
/** @import { PlacedBeat } from "./beats.js" */
/** @import { Reel } from "./reel.js" */
/** @typedef {{scene: Scene | undefined, cue: Cue}} Shot */

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
/** Each script that is played makes the next quicker, down to the last of these. */
const paces = [1, 0.85, 0.7, 0.6, 0.5];
const settleMs = 450;
const raceSliceMs = 100;
/** How long a depth that a script has turned to is seen before the script plays, and how long its code is awaited. */
const [firstLookMs, mostLoadMs] = [700, 5000];
let played = 0;

/** The outcome that has been played to its end, or skipped. */
const ended = signal(/** @type {Outcome | undefined} */ (undefined));
const current = signal(/** @type {Shot & {outcome: Outcome} | undefined} */ (undefined));
export const paused = signal(false);
/** The depths whose panels are on the page. */
export const drawnDepths = signal(/** @type {string[]} */ ([]));
/** The sentence of a picture that is being stepped by hand. */
export const remark = signal(/** @type {string | undefined} */ (undefined));

/** Whether each script waits to be revealed, so that a class can guess what it does. */
export const hidingResults = signal(false);
const revealed = signal(/** @type {Outcome | undefined} */ (undefined));

/** Whether the last script is waiting for that. Until then, everything stays as it was before the script. */
export const withheld = computed(() => hidingResults.value && !outcome.value.quiet && outcome.value !== revealed.value);

export function reveal() {
  revealed.value = outcome.peek();
}

export function toggleHiding() {
  // What an earlier step of a lesson ran is not worth hiding.
  revealed.value = lastCommand.peek() === "past" ? outcome.peek() : undefined;
  hidingResults.value = !hidingResults.value;
}

/** Whether the last script is still being played, or has yet to be. */
export const moving = computed(() => {
  const isPlayed = !outcome.value.quiet && outcome.value !== ended.value && !reducedMotion.matches;
  return (withheld.value || isPlayed) && eventCursor.value === undefined;
});

/** A scene that the engine made during the site's build. It is shown until the page's engine has the same cluster. */
export const advanceScene = signal(/** @type {Scene | undefined} */ (undefined));

/** @type {Scene | undefined} */
let lastScene;

/** What every picture shows now. Until a script's film has come, that is still the scene from before it. */
export const shot = computed(
  /** @returns {Shot} */ () => {
    const { outcome, timeline } = session.value;
    const scene = advanceScene.value ?? session.value.scene;
    const isPast = lastCommand.value === "past" && !resultTab.value && eventCursor.value === undefined;
    const result = isPast ? undefined : outcome.results.at(-1);
    const rest = { seen: result?.events ?? [], now: [], result, reads: readsBefore(timeline, result) };
    if (!moving.value && eventCursor.value === undefined) {
      const ms = (outcome.quiet && !trafficPlaying.value) || reducedMotion.matches ? 0 : settleMs;
      return { scene, cue: { ...rest, phase: "rest", ms, sentence: remark.value } };
    }
    if (current.value?.outcome === outcome && !withheld.value) return current.value;
    // A race that goes on after a choice keeps its picture until then.
    if (outcome.resume && current.value?.cue.race) return current.value;
    return { scene: lastScene ?? scene, cue: { ...rest, phase: "before", ms: 0, seen: [] } };
  },
);

/** What has happened so far in the command that is shown. */
export const seenEvents = computed(() => shot.value.cue.seen);

effect(() => {
  lastScene = shot.value.scene;
});

/** Shows the end of the script at once. */
export function skip() {
  ended.value = outcome.peek();
  reveal();
  paused.value = false;
}

/** Makes the next script play at the first one's pace, as a lesson's should. */
export function slowDown() {
  played = 0;
}

/** Resolves once a condition on signals holds. @param {() => boolean} holds @returns {Promise<void>} */
export function until(holds) {
  return new Promise((resolve) => {
    const stop = effect(() => {
      if (!holds()) return;
      resolve();
      queueMicrotask(() => stop());
    });
  });
}

/** Resolves when nothing is being played. */
export const atRest = () => until(() => !moving.value);

/** The pictures follow the key that was last routed. @param {Query} focus @param {Event[]} seen @param {Event[]} all */
function focusAt(focus, seen, all) {
  const routing = seen.findLast(({ kind }) => kind === "route" || kind === "sweep");
  if (!routing?.key)
    return routing && routing.table !== focus.table ? { table: routing.table, node: focus.node } : focus;
  const around = all.find(({ key, rows }) => key === routing.key && rows)?.rows?.[0];
  return { table: routing.table, key: routing.key, node: focus.node, around };
}

/** @param {Session} shown @param {Reel} reel @param {PlacedBeat} beat */
async function shotOf({ outcome, focus, timeline }, reel, beat) {
  const { phase, seen, now, command, happened, still, work } = beat;
  const result = reel.results[command];
  const scene = await sceneAt(reel, still, focusAt(focus, seen, result?.events ?? []));
  const ms = reducedMotion.matches ? 0 : beat.ms / speed.peek();
  const writes = writesAt(reel, command, happened);
  const at = reel.film.moments[still].race_us;
  const race = at === undefined ? undefined : { at, until: beat.until ?? at };
  const cue = { phase, ms, seen, now, work, race, result, writes, reads: readsBefore(timeline, result) };
  return scene && { outcome, scene, cue: { ...cue, ...(await beat.more?.()) } };
}

const showsMerge = () =>
  untracked(() => (depth.value === "storage" || instruments.value) && pictureAt("storage") === "Compaction");

const sleep = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** When the stage turns to another depth for a script, it first shows how things were there. */
async function firstLook() {
  const isDrawn = () => drawnDepths.value.includes(depth.value);
  if (instruments.peek() || enlarged.peek() || isDrawn()) return;
  await Promise.race([until(isDrawn), sleep(mostLoadMs)]);
  await sleep(firstLookMs / speed.peek());
}

/** Pauses a race in which only held messages are left. @param {Shot & {outcome: Outcome}} stalled */
function waitForChoice(stalled) {
  const messages = stalled.scene?.cluster.messages;
  if (!messages?.every(({ held }) => held)) return;
  const sentence = `${messages[0].client} is waiting for a held message. Deliver it, drop it, or let time pass.`;
  current.value = { ...stalled, cue: { ...stalled.cue, sentence } };
  paused.value = true;
}

/** @param {Session} shown */
async function play(shown) {
  const isOver = () => outcome.value !== shown.outcome || !moving.value;
  const mayGoOn = () => isOver() || !(paused.value || withheld.value);
  const looked = firstLook();
  await until(mayGoOn);
  const [reel] = await Promise.all([reelOf(shown), looked]);
  if (!reel || isOver()) return;
  const node = depth.peek() === "storage" && !instruments.peek() ? shown.focus.node : undefined;
  const pace = paces[Math.min(played, paces.length - 1)];
  let beats = beatsOf(reel.results, reel.film, { node, table: shown.focus.table, pace });
  if (showsMerge()) beats = await (await import("./mergeBeats.js")).withMerge(beats, reel, shown.focus);
  if (reel.results.some(({ race }) => race) && !node)
    beats = (await import("./race/raceBeats.js")).withRaces(beats, reel, shown.outcome.resume);
  played += Number(beats.length > 0);
  let coming = beats[0] && shotOf(shown, reel, beats[0]);
  for (let i = 0; i < beats.length; i++) {
    const next = await coming;
    if (!next || isOver()) return;
    current.value = next;
    coming = beats[i + 1] && shotOf(shown, reel, beats[i + 1]);
    // If the script is skipped, nobody waits for this shot.
    coming?.catch(() => {});
    if (beats[i].stalls) waitForChoice(next);
    await until(mayGoOn);
    // A race stops in the middle of its motion, so that a message can be picked.
    const slice = next.cue.race ? raceSliceMs : next.cue.ms;
    for (let left = next.cue.ms; left > 0 && !isOver(); left -= slice) {
      await sleep(Math.min(left, slice));
      await until(mayGoOn);
    }
  }
}

effect(() => {
  const playing = outcome.value;
  untracked(() => {
    paused.value = false;
    if (!moving.value) return;
    // A film that cannot be had costs only the motion. The session reports a broken engine.
    play(session.value)
      .catch(() => {})
      .then(() => outcome.value === playing && skip());
  });
});

/** Shows the last command up to the event cursor. @param {Session} shown @param {number} cursor */
async function showEvent(shown, cursor) {
  const reel = await reelOf(shown);
  const events = shown.outcome.results.at(-1)?.events;
  if (!reel || !events) return;
  const [beat, command] = [beatAt(events, cursor - 1), reel.results.length - 1];
  const placed = { ...beat, command, still: stillAt(reel.film, command, beat.happened) };
  const inRace = reel.results[command].race && (await import("./race/raceBeats.js")).raceBeatAt(reel, cursor);
  const next = await shotOf(shown, reel, inRace || placed);
  if (next && session.value === shown && eventCursor.value === cursor) current.value = next;
}

effect(() => {
  const [shown, cursor] = [session.value, eventCursor.value];
  if (cursor === undefined) return;
  untracked(() => {
    skip();
    showEvent(shown, cursor).catch(() => {});
  });
});
