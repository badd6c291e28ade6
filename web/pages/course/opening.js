// Lessons and progress that arrive as files or links.

import { lessonLinkFormat, progressFormat } from "../../session/course/formats.js";
import { lessonTaker, readLessonFile } from "../../session/course/lessonFile.js";
import { parseLesson } from "../../session/course/library.js";
import { mergeProgress, record, sameId } from "../../session/course/record.js";
import { shelveEdition } from "../../session/course/shelf.js";
import { fromFile, fromLink } from "../../session/share/envelope.js";
import { count } from "../../ui/format.js";
import { notify } from "../../ui/notices.js";

/** @import { Progress } from "../../session/course/formats.js" */

/** @param {string} source */
const add = async (source) => shelveEdition(await parseLesson(source));

/** @param {string} link @param {string} [step] by default, where the student was */
export async function openLessonLink(link, step = "") {
  const here = location.hash;
  const address = await add(await fromLink(lessonLinkFormat, link));
  if (location.hash === here) location.replace(`#/lesson/${address}/${step}`);
}

/** @param {Blob} file */
export async function openLessonFile(file) {
  const source = await readLessonFile(file);
  if (lessonTaker.value) lessonTaker.value(source);
  else location.hash = `#/lesson/${await add(source)}`;
}

/** @param {Progress} progress */
function addProgress(progress) {
  const undo = mergeProgress(progress);
  if (!undo) return;
  const solved = progress.attempts.filter(({ solution }) => solution).length;
  notify({
    text: `Added progress in ${count(progress.lessons.length, "lesson")}. It has ${count(solved, "solved challenge")}.`,
    action: { label: "Take it out again", run: undo },
  });
}

/** Asks first if the file may be another person's. @param {Blob} file */
export async function importProgress(file) {
  const progress = await fromFile(progressFormat, file);
  const { student, id, attempts } = record.value;
  const sameName = student.localeCompare(progress.student, undefined, { sensitivity: "accent" }) === 0;
  const otherId = id && progress.id && !sameId(id, progress.id);
  if (!otherId && (sameName || !progress.student || !(student || attempts.length))) return addProgress(progress);
  const [ours, theirs] = otherId ? [id, progress.id] : [student, progress.student];
  const here = ours ? `the work of ${ours}` : "answers with no name";
  notify({
    text: `This file holds the work of ${theirs}, and this browser holds ${here}. Do you want to mix them?`,
    action: { label: "Mix them", run: () => addProgress(progress) },
  });
}
