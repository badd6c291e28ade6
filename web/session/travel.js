// Takes the engine's clusters to any step of their timelines: back to the nearest checkpoint, then by replay.
import { Cancelled, Crash, engine, restarts } from "../engine/client.js";
import { follow } from "./focus.js";
import { extend, lineTo, moveTo } from "./timeline.js";

/** @import { NamedFile, Recorded, Result } from "../engine/types" */
/** @import { Focus } from "./focus.js" */
/** @import { Step, Timeline } from "./timeline.js" */
/** @typedef {{onProgress(fraction: number): void, signal: AbortSignal}} Effort */
/** @typedef {Pick<Recorded, "checkpoint" | "answer" | "failed" | "prints_text">} Replayed */
/** @typedef {{checkpoint: number, worker: number, followed: Focus, differs: boolean, results?: Result[]}} Memo */

/** How many values of old results are kept, so that undo can show them without running anything. */
const keptCellsLimit = 1_000_000;
const keptFailures = 20;
/** The last steps of a replay run one by one, so that they have results and the stage can follow them. */
const detailedSteps = 16;

/** What is known of each step that has run in this visit. @type {WeakMap<Step, Memo>} */
const memos = new WeakMap();
/** @type {{memo: Memo, cells: number}[]} */
const kept = [];
let keptCells = 0;
/** The step that each of the engine's sessions is at. One that has not been used is at no step, like an empty one.
 * @type {Map<string, Step | undefined | "unknown">} */
const standing = new Map();
restarts.subscribe(() => standing.clear());

/** @param {Step | undefined} step */
export const memoOf = (step) => step && memos.get(step);

/** @param {Step | undefined} step @returns {number} 0 for none */
export function checkpointOf(step) {
  const memo = memoOf(step);
  return memo?.worker === restarts.peek() ? memo.checkpoint : 0;
}

/** Whether a step answers differently now than when it was saved. @param {Step} saved @param {Replayed} now */
function answersDifferently(saved, now) {
  if (!saved.answer) return false;
  // The first release hashed printed text too, so its hash of such a step cannot be compared.
  return now.prints_text ? Boolean(saved.failed) !== Boolean(now.failed) : saved.answer !== now.answer;
}

/** @param {Step} step @param {Replayed} replayed @param {Result[]} all @param {Focus} from */
function memorize(step, replayed, all, from) {
  const { checkpoint } = replayed;
  const results = [...all.filter(({ ok }, i) => !ok && i < all.length - 1).slice(0, keptFailures), ...all.slice(-1)];
  const differs = answersDifferently(step, replayed);
  const memo = { checkpoint, worker: restarts.peek(), followed: all.reduce(follow, from), differs, results };
  memos.set(step, memo);
  const { rows = [], columns = [], events = [], text = "" } = all.at(-1) ?? {};
  const cells = rows.length * columns.length + 10 * (events.length + results.length) + text.length / 10;
  kept.push({ memo, cells });
  for (keptCells += cells; keptCells > keptCellsLimit && kept.length > 1; kept.shift()) {
    keptCells -= kept[0].cells;
    kept[0].memo.results = undefined;
  }
  return memo.followed;
}

/** Notes a step that was replayed without its results. @param {Step} step @param {Replayed} replayed @param {Focus} from */
function memorizeBriefly(step, replayed, from) {
  const memo = memos.get(step) ?? { followed: from };
  const now = { checkpoint: replayed.checkpoint, worker: restarts.peek(), differs: answersDifferently(step, replayed) };
  memos.set(step, Object.assign(memo, now));
}

/**
 * Runs a new script where the timeline is, which is where the engine's session must be.
 * @param {{name: string, timeline: Timeline, files: NamedFile[], focus: Focus}} session
 * @param {string} script @param {boolean} quiet @param {Effort} effort
 */
export async function record({ name, timeline, files, focus }, script, quiet, { onProgress, signal }) {
  standing.set(name, "unknown");
  const { results, steps, written } = await engine.record(name, script, quiet, onProgress, { files, signal });
  let [followed, from] = [focus, 0];
  for (const [i, recorded] of steps.entries()) {
    const { failed, answer, files } = recorded;
    const own = recorded.script ?? script;
    const source = i === 0 && own !== script ? script : undefined;
    timeline = extend(timeline, { script: own, source, continues: i > 0, quiet, failed, answer, files });
    followed = memorize(
      timeline.steps[timeline.at - 1],
      recorded,
      results.slice(from, from + recorded.results),
      followed,
    );
    from += recorded.results;
  }
  standing.set(name, timeline.steps[timeline.at - 1]);
  return { timeline, results, followed, written };
}

/**
 * Brings the engine's session to where the timeline is. If the replay of a step is cancelled or kills the worker, the
 * timeline that comes back is at the step before, and the session has yet to be brought there.
 * @param {string} name @param {Timeline} timeline @param {Effort} effort
 * @returns {Promise<{timeline: Timeline, stopped?: Error, differing: number[]}>} with the places on the line, from 1,
 * of the steps that were newly found to answer differently
 */
export async function travel(name, timeline, { onProgress, signal }) {
  const line = lineTo(timeline.steps, timeline.at).map((number) => timeline.steps[number - 1]);
  const target = line.at(-1);
  const shown = !target || memoOf(target)?.results;
  /** @type {number[]} */
  const differing = [];
  if (shown && standing.get(name) === target) return { timeline, differing };
  standing.set(name, "unknown");
  const restored = await engine.rewind(name, line.slice(0, shown ? undefined : -1).map(checkpointOf));
  let at = restored;
  /** Passes the next step. @param {(step: Step, from: Focus) => void} note */
  function pass(note) {
    const [step, known] = [line[at], memoOf(line[at])?.differs];
    note(step, memoOf(line[at - 1])?.followed ?? {});
    at++;
    if (memoOf(step)?.differs && !known) differing.push(at);
  }
  try {
    while (at < line.length) {
      const brief = briefSteps(line, at);
      const { script, files } = line[at];
      // Every step counts the same, because a short command can take as long as a long script.
      const [done, taken] = [at - restored, brief.length || 1];
      const report = (/** @type {number} */ part) => onProgress((done + part * taken) / (line.length - restored));
      if (brief.length) {
        const onStep = (/** @type {Replayed} */ now) => pass((step, from) => memorizeBriefly(step, now, from));
        const scripts = brief.map((step) => step.script);
        await engine.catchUp(name, scripts, onStep, report, signal);
      } else {
        const { results, steps } = await engine.record(name, script, true, report, { files, signal });
        pass((step, from) => memorize(step, steps[0] ?? { checkpoint: 0, answer: "" }, results, from));
      }
      report(1);
    }
  } catch (error) {
    if (!isInterruption(error)) throw error;
    return { timeline: moveTo(timeline, line[at].after), stopped: error, differing };
  }
  standing.set(name, target);
  return { timeline, differing };
}

/** The steps from one on that can be replayed in one request. @param {Step[]} line @param {number} first */
function briefSteps(line, first) {
  let end = first;
  while (end < line.length - detailedSteps && !line[end].files?.length) end++;
  return line.slice(first, end);
}

/** Whether a script was stopped part of the way through. @param {unknown} error @returns {error is Error} */
export const isInterruption = (error) => error instanceof Cancelled || (error instanceof Crash && error.begun);
