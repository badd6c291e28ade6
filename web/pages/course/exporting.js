// Progress and hand-ins as files. Both may go to another person, so neither holds a password as it was typed.

import { handInFormat, progressFormat } from "../../session/course/formats.js";
import { findLesson, heirsOf } from "../../session/course/library.js";
import { bestAnswers, record, visitsTo } from "../../session/course/record.js";
import { toFile } from "../../session/share/envelope.js";
import { hidePasswords } from "../../session/share/passwords.js";
import { download } from "../../ui/transfer.js";

/** The copy of a lesson that the student opened last, if this browser still has it. @param {string} id */
const lessonSeen = (id) => findLesson(visitsTo(id)?.address ?? id).catch(() => undefined);

/** The passwords that the lesson itself sets are no secret, and an answer may need them.
 * @param {string} lesson @param {string[][]} lists of scripts */
async function withoutPasswords(lesson, lists) {
  const found = await lessonSeen(lesson);
  const hidden = await hidePasswords(lists.flat(), found?.source);
  return lists.map(({ length }) => hidden.splice(0, length));
}

/** The progress counts the solution as one more hint. @param {ReturnType<typeof bestAnswers>[0]} answer */
async function asHandedIn({ scripts, hints, ...answer }) {
  const ids = [answer.lesson, ...heirsOf(answer.lesson)];
  const steps = (await Promise.all(ids.map(lessonSeen))).flatMap((lesson) => lesson?.steps ?? []);
  const challenge = steps.find((step) => step.challenge?.id === answer.challenge)?.challenge;
  const offered = challenge?.hints.length ?? hints;
  const [hidden] = await withoutPasswords(answer.lesson, [scripts]);
  return {
    ...answer,
    scripts: hidden,
    hints: Math.min(hints, offered),
    solution_seen: hints > offered && !challenge?.withheld,
  };
}

export async function downloadHandIn() {
  const { student, id } = record.value;
  /** @type {import("../../engine/go/marking").HandIn} */
  const handIn = { student, id, answers: [] };
  for (const answer of bestAnswers()) handIn.answers.push(await asHandedIn(answer));
  if (!handIn.answers.length) throw new Error("There is nothing to hand in until you have tried a challenge.");
  download(`${student.replace(/[^\p{L}\p{N}]+/gu, "-")}.handin.json`, toFile(handInFormat, handIn));
}

export async function downloadProgress() {
  const progress = structuredClone(record.value);
  for (const attempt of progress.attempts) {
    const tries = [attempt.scripts, attempt.solution ?? [], ...(attempt.earlier ?? [])];
    const [scripts, solution, ...earlier] = await withoutPasswords(attempt.lesson, tries);
    Object.assign(attempt, { scripts, solution: attempt.solution && solution, earlier: attempt.earlier && earlier });
  }
  for (const work of progress.steps) {
    if (work.own.length) [work.own] = await withoutPasswords(work.lesson, [work.own]);
  }
  download("ringside.progress.json", toFile(progressFormat, progress));
}
