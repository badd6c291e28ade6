// A student's progress: their place, their guesses, and what they ran in each step and challenge.
import { signal } from "@preact/signals";
import { presenting } from "../../ui/mode.js";
import { joinAttempts } from "./attempts.js";
import { progressFormat } from "./formats.js";
import { carryOver, keepWork, stored } from "./stored.js";

/** @import { Attempt, Guess, Progress, StepWork, Visits } from "./formats.js" */

/** @type {Progress} */
const blank = { student: "", id: "", lessons: [], attempts: [], steps: [], guesses: [] };

/** @template T @param {T[]} entries @param {Partial<T>} key */
const find = (entries, key) =>
  entries.find((entry) =>
    Object.entries(key).every(([field, value]) => entry[/** @type {keyof T} */ (field)] === value),
  );

/** Puts each of our entries last, in place of their entry with the same key.
 * @template T @param {T[]} ours @param {T[]} theirs @param {(keyof T)[]} fields those that make the key
 * @param {(ours: T, theirs: T) => T} [join] */
function joinLists(ours, theirs, fields, join = (entry) => entry) {
  /** @type {Map<string, T>} */
  const joined = new Map();
  for (const entry of [...theirs, ...ours]) {
    const key = JSON.stringify(fields.map((field) => entry[field]));
    const other = joined.get(key);
    joined.delete(key);
    joined.set(key, other ? join(entry, other) : entry);
  }
  return [...joined.values()];
}

/** @param {Visits} ours @param {Visits} theirs */
const joinVisits = (ours, theirs) => ({ ...ours, seen: [...new Set([...theirs.seen, ...ours.seen])] });

/** @param {Progress} ours @param {Progress} theirs @returns {Progress} */
const merge = (ours, theirs) => ({
  student: ours.student || theirs.student,
  id: ours.id || theirs.id,
  lessons: joinLists(ours.lessons, theirs.lessons, ["id"], joinVisits),
  attempts: joinLists(ours.attempts, theirs.attempts, ["lesson", "challenge"], joinAttempts),
  steps: joinLists(ours.steps, theirs.steps, ["lesson", "step"]),
  guesses: joinLists(ours.guesses, theirs.guesses, ["lesson", "step", "question"]),
});

const advice = "Your progress is not being saved. Export it from the Course page before you close this tab.";
const kind = { format: progressFormat, empty: blank, merge, advice };

export const record = stored(kind);
/** Two tabs may be on one step, and after a reload each shows what it showed before. */
const thisTab = stored(kind, "sessionStorage");
/** Attempts made in front of a class, which neither show nor replace the presenter's own. */
export const rehearsed = signal(blank);

/** @param {typeof record} document @param {Partial<Progress>} entries */
const add = (document, entries) => document.update((before) => merge({ ...blank, ...entries }, before));

/** The lesson visited last comes last. @param {Omit<Visits, "seen">} place */
export const noteVisit = (place) => add(record, { lessons: [{ ...place, seen: [place.step] }] });

/** @param {string} id */
export const visitsTo = (id) => find(record.value.lessons, { id });

/** @param {Guess} guess */
export function saveGuess(guess) {
  add(record, { guesses: [guess] });
  keepWork();
}

/** The latest comes last. @param {string} lesson @param {string[]} steps */
export const guessesIn = (lesson, steps) =>
  record.value.guesses.filter((guess) => guess.lesson === lesson && steps.includes(guess.step));

/** The title under which work on a step was saved, if the lesson no longer has that title.
 * @param {string} lesson @param {number} number @param {string[]} titles */
export const formerTitle = (lesson, number, titles) =>
  [...record.value.guesses, ...record.value.steps].findLast(
    (entry) => entry.lesson === lesson && entry.number === number && !titles.includes(entry.step),
  )?.step;

/** @param {Pick<StepWork, "lesson" | "step">} key */
export const workAt = (key) => find(thisTab.value.steps, key) ?? find(record.value.steps, key);

/** @param {StepWork} work */
export function saveWork(work) {
  add(thisTab, { steps: [work] });
  if (work.ran || work.own.length) add(record, { steps: [work] });
}

/** @param {string} lesson @param {string} challenge @param {Progress} [progress] @returns {Attempt} */
export const attemptAt = (lesson, challenge, progress = presenting.value ? rehearsed.value : record.value) =>
  find(progress.attempts, { lesson, challenge }) ?? { lesson, challenge, scripts: [], hints: 0 };

/** @param {string} lesson @param {string} challenge @param {(before: Attempt) => Attempt} change
 * @param {boolean} [rehearsal] whether the work was done in front of a class */
export function changeAttempt(lesson, challenge, change, rehearsal = presenting.peek()) {
  /** @param {Progress} progress */
  const changed = (progress) => ({
    ...progress,
    attempts: joinLists([change(attemptAt(lesson, challenge, progress))], progress.attempts, ["lesson", "challenge"]),
  });
  if (rehearsal) rehearsed.value = changed(rehearsed.peek());
  else record.update(changed);
  keepWork();
}

/** @param {string} lesson @param {string} challenge @param {Pick<Attempt, "hints">} help */
export const saveAttempt = (lesson, challenge, help) =>
  changeAttempt(lesson, challenge, (before) => ({ ...before, ...help }));

/** Adds progress from elsewhere, with its place in the course, and loses none from here.
 * @param {Progress} other @returns {(() => void) | undefined} takes it out again, and keeps the work done since */
export function mergeProgress(other) {
  let before = blank;
  const added = record.update((ours) => {
    before = ours;
    return { ...merge(ours, other), lessons: merge(other, ours).lessons };
  });
  const after = record.value;
  keepWork();
  return added ? () => record.update((now) => carryOver(kind, after, now, before)) : undefined;
}

/** Capital letters and spaces do not change a student's variant. @param {string[]} ids */
export const sameId = (...ids) => new Set(ids.map((id) => id.toLowerCase().replace(/\s/g, ""))).size === 1;

/** For each challenge, the commands that solved it, or else the latest. A count of hints includes the solution. */
export const bestAnswers = () =>
  record.value.attempts.flatMap(({ lesson, challenge, edition, scripts, solution, student, earlier, hints }) => {
    const latest = scripts.length ? scripts : earlier?.at(-1);
    // A solution for an id that the student has since corrected is worth nothing.
    if (latest && student && !sameId(student, record.value.id)) return { lesson, challenge, scripts: latest, hints };
    const best = solution ?? latest;
    return best ? { lesson, challenge, edition, scripts: best, hints } : [];
  });
