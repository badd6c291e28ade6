// Everything that can be done to the open session.
import { Cancelled, engine } from "../engine/client.js";
import { bytes, count } from "../ui/format.js";
import { notify } from "../ui/notices.js";
import { download } from "../ui/transfer.js";
import { arrive, effort, enqueue } from "./queue.js";
import { resume } from "./saved/autosave.js";
import { newWork } from "./saved/store.js";
import { compared, emptySession, isRemote, trafficPlaying } from "./state.js";
import { endOfScript, lineTo, moveTo, runsOf, scriptsOf } from "./timeline.js";
import { isInterruption, record } from "./travel.js";
import { rewriter } from "./typed.js";

export { cancel, settled } from "./queue.js";
export {
  allEvents,
  breakdown,
  eventCursor,
  files,
  focus,
  history,
  isWorking,
  outcome,
  runProgress,
  scene,
  timeline,
} from "./state.js";

/** @import { NamedFile, Result } from "../engine/types" */
/** @import { Focus } from "./focus.js" */
/** @import { Outcome, Resume, Session } from "./state.js" */
/** @import { Timeline } from "./timeline.js" */
/** @typedef {Pick<Session, "timeline" | "files" | "work"> & {event?: number, view?: Focus}} Contents */

const mostFileBytes = 64 << 20;

/** @type {Map<string, Session>} */
const parked = new Map();
/** Where a lesson last put the session. The steps after it were not undone by the user. @type {Timeline | undefined} */
let restored;

/** @param {NamedFile[]} files @param {NamedFile[]} added */
const withFiles = (files, added) =>
  added.length ? [...files.filter(({ name }) => !added.some((file) => file.name === name)), ...added] : files;

/** @param {string} name @param {Blob} blob @returns {Promise<NamedFile>} */
const namedFile = async (name, blob) => ({ name, blob, hash: await engine.call({ op: "digest", blob }) });

/** @param {Error} error @param {string} script @returns {Result} */
function interrupted(error, script) {
  const [kind, message, hint] =
    error instanceof Cancelled
      ? ["Cancelled", "The script was cancelled", ""]
      : ["Internal", `The engine stopped: ${error.message}`, " It may have run out of memory: try fewer rows."];
  const failure = {
    class: kind,
    message,
    hint: `The cluster is as it was before the script.${hint}`,
    line: 0,
    column: 0,
    script,
  };
  return { ok: false, command: "", error: failure };
}

/** @param {Session} before @param {string} script @param {boolean} quiet @returns {Promise<Session>} */
async function advance(before, script, quiet) {
  const { timeline, results, followed, written } = await record(before, script, quiet, effort());
  // A script of only comments has no command.
  if (results.length === 0) return before;
  const files = withFiles(before.files, written);
  return { ...before, timeline, files, outcome: { results, quiet }, followed, focus: followed };
}

/** Says so when a new command has left a future behind. @param {Timeline} before @param {Timeline} after */
function mentionBranch(before, after) {
  const line = new Set(lineTo(after.steps, after.tip));
  const left = lineTo(before.steps, before.tip).filter((number) => !line.has(number)).length;
  if (left)
    notify({ text: `What you had undone (${count(left, "step")}) is kept in History, as a branch.`, brief: true });
}

/** Runs a script, going on past failures. One that is `given` is a lesson's, and not the user's own work.
 * @param {string} script @param {{quiet?: boolean, given?: boolean}} [options] */
export async function run(script, { quiet = false, given = false } = {}) {
  let empty = false;
  const done = await enqueue(async (before) => {
    if (before.remote) {
      const after = await before.remote.run(before, script, quiet);
      empty = after === before;
      return after;
    }
    try {
      const after = await advance(before, (!given && (await rewriter.peek()?.(script))) || script, quiet);
      empty = after === before;
      if (empty) return before;
      for (const file of after.files) if (!before.files.includes(file)) download(file.name, file.blob);
      if (given) {
        restored = after.timeline;
        return after;
      }
      if (before.work && before.timeline !== restored) mentionBranch(before.timeline, after.timeline);
      return { ...after, work: after.work ?? newWork() };
    } catch (error) {
      if (!isInterruption(error)) throw error;
      return { ...before, outcome: { results: [interrupted(error, script)], quiet: true } };
    }
  });
  return empty ? [] : done.outcome.results;
}

/** Runs a script in the place of a step and those after it. They stay in History, as a branch.
 * @param {import("./timeline.js").Step} first @param {string} script @param {Resume} resume */
export function replaceSteps(first, script, resume) {
  return enqueue(async (before) => {
    const after = await advance(await arrive(before, moveTo(before.timeline, first.after)), script, false);
    const events = after.outcome.results.at(-1)?.events ?? [];
    const event = resume.stopped ? events.findIndex(({ at_us = 0 }) => at_us > resume.at) : undefined;
    return { ...after, outcome: { ...after.outcome, resume, event }, work: after.work ?? newWork() };
  });
}

/** Plays the last script again, and changes nothing. @param {Resume} resume */
export function playAgain(resume) {
  return enqueue((before) => ({
    ...before,
    outcome: { ...before.outcome, quiet: false, event: undefined, resume },
  }));
}

/**
 * Runs one second of traffic, if it is still wanted when its turn comes. The stage stays where it is.
 * @param {string} script
 * @param {{isWanted(before: Session): boolean, keeps(shown: Outcome): boolean}} rules `keeps` says whether the result
 * on screen stays there, unless the traffic fails
 * @returns {Promise<Outcome | undefined>}
 */
export async function runSecond(script, { isWanted, keeps }) {
  /** @type {Outcome | undefined} */
  let ran;
  /** @param {Session} before */
  async function change(before) {
    if (before.remote || !isWanted(before)) return before;
    const after = await advance(before, script, true);
    mentionBranch(before.timeline, after.timeline);
    ran = after.outcome;
    const outcome = ran.results[0].ok && keeps(before.outcome) ? before.outcome : ran;
    return { ...after, outcome, focus: before.focus, work: before.work ?? newWork() };
  }
  await enqueue(change, { showsProgress: false });
  return ran;
}

/** Makes the session the result of exactly these scripts, running only those that it has not seen there before.
 * @param {string[]} scripts @param {{name?: string, text: string}[]} [texts] files for them to read
 * @returns {Promise<string[]>} the scripts that were undone, which History still has */
export async function restore(scripts, texts = []) {
  /** @type {string[]} */
  let undone = [];
  const done = await enqueue(async (session) => {
    const given = await Promise.all(texts.map(({ name = "", text }) => namedFile(name, new Blob([text]))));
    const before = given.length ? { ...session, files: withFiles(session.files, given) } : session;
    const past = scriptsOf(before.timeline).map(({ script }) => script);
    const parting = past.findIndex((script, i) => script !== scripts[i]);
    undone = parting < 0 ? [] : past.slice(parting);
    let [at, known] = [0, 0];
    for (; known < scripts.length; known++) {
      const end = endOfScript(before.timeline.steps, at, scripts[known], given);
      if (!end) break;
      at = end;
    }
    let after = { ...before, focus: before.followed };
    if (at !== before.timeline.at) after = await arrive(before, moveTo(before.timeline, at));
    try {
      for (const script of scripts.slice(known)) after = await advance(after, script, false);
    } catch (error) {
      if (!isInterruption(error)) throw error;
      return { ...after, outcome: { results: [interrupted(error, scripts.join("\n"))], quiet: true } };
    }
    return after.outcome === before.outcome
      ? after
      : { ...after, outcome: { ...after.outcome, quiet: true, replayed: true } };
  });
  restored = done.timeline;
  return undone;
}

/** Goes to the step that a function picks when its turn comes, if it picks one.
 * @param {(timeline: Timeline) => number | undefined} pick @param {Parameters<typeof arrive>[2]} [manner] */
export function goTo(pick, manner) {
  trafficPlaying.value = false;
  return enqueue((before) => {
    const at = before.remote ? undefined : pick(before.timeline);
    return at === undefined || at === before.timeline.at ? before : arrive(before, moveTo(before.timeline, at), manner);
  });
}

export const undo = () =>
  goTo(({ steps, at }) => steps[(runsOf(steps, lineTo(steps, at)).at(-1)?.[0] ?? 0) - 1]?.after);

/** @param {Timeline} timeline */
const endOfNextRun = ({ steps, at, tip }) =>
  runsOf(steps, lineTo(steps, tip))
    .map((run) => run[run.length - 1])
    .find((number) => number > at);

export const redo = (/** @type {{event?: number}} */ { event } = {}) => goTo(endOfNextRun, { quiet: false, event });

/** Lets COPY and SOURCE read a file by this name. @param {string} name @param {Blob} given */
export async function addFile(name, given) {
  if (isRemote.peek()) {
    throw new Error(
      "The live cluster cannot read files from this page. Paste the commands, or start the server with --script FILE.",
    );
  }
  if (given.size > mostFileBytes) {
    throw new Error(`${name} is ${bytes(given.size)}, and a file may be at most ${bytes(mostFileBytes)}.`);
  }
  // A dropped file is only a reference to the disk, where it may change.
  const blob = await new Response(given.stream()).blob();
  await enqueue(async (before) => {
    const file = await namedFile(name, blob);
    return { ...before, files: withFiles(before.files, [file]), work: before.work ?? newWork() };
  });
}

/** @param {string} name @param {Contents | undefined} contents */
async function opened(name, contents) {
  if (!contents) return emptySession(name);
  const { timeline, files, work, event, view } = contents;
  const session = await arrive({ ...emptySession(name), files, work }, timeline, { event });
  return { ...session, focus: view ?? session.focus };
}

/**
 * Switches to a named session, which keeps its own cluster while others are open. It holds what this tab had saved
 * under the name or, while it has no work of the user's own, what `fill` gives.
 * @param {string} name @param {() => Promise<Contents | undefined>} [fill]
 */
export function openSession(name, fill) {
  return enqueue(async (before) => {
    parked.set(before.name, before);
    const known = parked.get(name);
    if (known && (known.work || !fill)) return known;
    return opened(name, (await resume(name)) ?? (await fill?.()));
  });
}

/** Switches to a server's cluster. @param {Promise<() => Session>} loading gives the code that makes its session */
export function openRemote(loading) {
  trafficPlaying.value = false;
  return enqueue(async (before) => {
    parked.set(before.name, before);
    return (await loading)();
  });
}

/** Switches to a named session and puts these contents in it, whatever it held.
 * @param {string} name @param {Promise<Contents | undefined>} contents
 * @returns {Promise<Contents | undefined>} the user's work that it held, which stays saved */
export async function openAfresh(name, contents) {
  /** @type {Contents | undefined} */
  let old;
  await enqueue(async (before) => {
    parked.set(before.name, before);
    old = parked.get(name) ?? (await resume(name));
    return opened(name, await contents);
  });
  return old?.work && { timeline: old.timeline, files: old.files, work: old.work };
}

/** Puts other contents in the open session. @param {Contents} contents @returns {Promise<Contents>} the old ones */
export async function replaceSession(contents) {
  trafficPlaying.value = false;
  let old = contents;
  await enqueue((before) => {
    old = { timeline: before.timeline, files: before.files, work: before.work };
    return opened(before.name, contents);
  });
  return old;
}

/** Points the stage somewhere else. @param {Focus} change */
export function select(change) {
  enqueue((before) => {
    const { table, key } = before.focus;
    const elsewhere = (change.table ?? table) !== table || (change.key ?? key) !== key;
    // In another partition, the engine picks a replica unless one is named.
    const kept = elsewhere ? { table } : before.focus;
    return { ...before, focus: { ...kept, ...change } };
  });
}

/** Draws two tables together or, given none, one table again. @param {string[]} tables */
export function compare(tables) {
  if (String(tables) === String(compared.peek())) return;
  compared.value = tables;
  select({});
}
