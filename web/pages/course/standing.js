// How far the student has come in each lesson, and which lesson to offer next.
import outlines from "built-in/outlines.js";
import { hasSolved } from "../../session/course/attempts.js";
import { homeOf, indexAt, numberAt, resumeAt, savedIndex, stepLink } from "../../session/course/outline.js";
import { attemptAt, record, visitsTo } from "../../session/course/record.js";

/** @import { Outline } from "../../session/course/types" */

/** @param {Outline} outline */
export const challengesOf = (outline) =>
  outline.steps.flatMap(({ title, challenge, edition, optional_minutes, ...step }, i) => {
    if (!challenge) return [];
    const home = homeOf(outline, step);
    const solved = hasSolved(attemptAt(home, challenge), edition);
    return { title, home, step: numberAt(outline, i), optional: Boolean(optional_minutes), solved };
  });

/** The minutes of the steps that are not optional. @param {Outline} outline */
export const requiredMinutes = ({ minutes, steps }) =>
  steps.reduce((left, { optional_minutes = 0 }) => left - optional_minutes, minutes);

/** The indexes of the steps that were seen, at any address that they have had. @param {Outline} outline */
export function stepsSeen(outline) {
  const indexes = record.value.lessons.flatMap(({ id, seen }) => seen.map((number) => indexAt(outline, number, id)));
  return new Set(indexes.filter((index) => index >= 0));
}

/** Whether the student finished the lesson before its challenges moved to another one. @param {Outline} outline */
function wasDone(outline) {
  const moved = outlines.flatMap(challengesOf).filter(({ home }) => home === outline.id);
  const sawThemHere = visitsTo(outline.id)?.seen.some((number) => indexAt(outline, number) < 0);
  return Boolean(sawThemHere) && moved.length > 0 && moved.every(({ solved }) => solved);
}

/** Optional steps do not count. A new edition may add or move steps, so the challenges decide where there are any.
 * @param {Outline} outline */
export function isDone(outline) {
  const challenges = challengesOf(outline).filter(({ optional }) => !optional);
  if (challenges.length) return challenges.every(({ solved }) => solved);
  const seen = stepsSeen(outline);
  return outline.steps.every((step, i) => step.optional_minutes || seen.has(i)) || wasDone(outline);
}

/** @param {Outline} outline */
const isAtItsEnd = (outline) => resumeAt(outline, record.value.lessons) === outline.steps.length - 1;

/** A link to where the student left a lesson, or to its start if they reached its end.
 * @param {Outline} outline @param {string} [address] */
export const linkInto = (outline, address = outline.id) =>
  stepLink({ address, lesson: outline }, isAtItsEnd(outline) ? 0 : resumeAt(outline, record.value.lessons));

/** The lesson that is open or, at its end, the next one that is not finished. The core path comes first for a student
 * who is on it. @returns {Outline | undefined} none, if every lesson is finished */
export function nextLesson() {
  const latest = record.value.lessons.findLast(({ id }) => outlines.some((outline) => outline.id === id));
  const last =
    outlines.find((outline) => latest && savedIndex(outline, latest) >= 0) ??
    outlines.find(({ id }) => id === latest?.id) ??
    outlines[0];
  if (!isAtItsEnd(last)) return last;
  const at = outlines.indexOf(last);
  const isOpen = (/** @type {Outline} */ outline) => !isAtItsEnd(outline) && !isDone(outline);
  const later = [...outlines.slice(at + 1), ...outlines.slice(0, at)].filter(isOpen);
  return last.core ? (later.find(({ core }) => core) ?? outlines.find(isOpen)) : later[0];
}
