// What the lesson editor's buttons do with the text.

import { engine } from "../../engine/client.js";
import { checker } from "../../session/course/checker.js";
import { lessonLinkFormat } from "../../session/course/formats.js";
import { mostLessonBytes } from "../../session/course/lessonFile.js";
import { findLesson, isBuiltIn, parseLesson } from "../../session/course/library.js";
import { stepLink } from "../../session/course/outline.js";
import { fileOf, shelve, shelveEdition } from "../../session/course/shelf.js";
import { history, openSession } from "../../session/session.js";
import { toLink } from "../../session/share/envelope.js";
import { bytes } from "../../ui/format.js";
import { addressOf, download } from "../../ui/transfer.js";
import { draftOf, headerField } from "./draft.js";

/** @import { NamedFile } from "../../engine/types" */

/** A file as a lesson holds it: UTF-8 text with plain line ends. @param {NamedFile} file */
async function asText(file) {
  if (file.blob.size > mostLessonBytes) {
    throw new Error(`${file.name} is ${bytes(file.blob.size)}, and a lesson may be at most 1 MiB. Use a smaller file.`);
  }
  const text = (await file.blob.text()).replace(/\r\n?/g, "\n");
  return { ...file, text, blob: new Blob([text]) };
}

/** Replays the sandbox, since only the latest results are kept. */
export async function draftFromSandbox() {
  await openSession("sandbox");
  const results = [];
  /** The files that the commands read, except those that an earlier command wrote. */
  const given = new Map();
  /** @type {NamedFile[]} */
  const written = [];
  try {
    for (const { script, steps } of history.value) {
      const read = steps.flatMap((step) => step.files ?? []);
      const done = await engine.record("draft", script, false, () => {}, {
        files: await Promise.all(read.map(asText)),
      });
      results.push(done.results);
      written.push(...done.written);
      for (const file of read.filter(({ name }) => !written.some((other) => other.name === name))) {
        if (given.has(file.name) && given.get(file.name).hash !== file.hash) {
          throw new Error(`The sandbox read two different files named ${file.name}. A lesson can hold only one.`);
        }
        given.set(file.name, await asText(file));
      }
    }
  } finally {
    await engine.discard("draft");
  }
  const draft = draftOf(results.flat(), [...given.values()]);
  if (!draft) throw new Error("Nothing has run in the sandbox yet. Work through your example there, then come back.");
  return draft;
}

/** @param {string} source @param {number} index */
export async function tryDraft(source, index) {
  const lesson = await parseLesson(source);
  location.hash = stepLink({ address: shelve(lesson, "draft"), lesson }, Math.min(index, lesson.steps.length - 1));
}

/** Works on a text with mistakes too, so that nothing is ever stuck in the editor. @param {string} source @param {string} id */
export function downloadDraft(source, id) {
  download(`${id}.md`, new Blob([source], { type: "text/markdown" }));
  // Each edition that students may get is kept for marking. They cannot open one that has mistakes.
  parseLesson(source).then(shelveEdition, () => {});
}

/** A copy of a built-in lesson gets an id of its own. @param {string} address */
export async function copyToEdit(address) {
  const file = fileOf(await findLesson(address));
  return isBuiltIn(address) ? file.replace(/^id:.*/m, `id: my-${address}`) : file;
}

/** Progress and hand-ins name a lesson by its id. @param {string} source */
export async function idProblems(source) {
  const id = headerField(source, "id");
  if (!isBuiltIn(id) || fileOf(await findLesson(id)) === source) return [];
  const line = source.split("\n").findIndex((text) => text.startsWith("id:")) + 1;
  const message = `a built-in lesson has the id ${id}, so students' answers to the two would mix: give this lesson an id of its own`;
  return [{ line, message }];
}

/** The author's file is kept for marking. @param {string} source */
export async function downloadStudentCopy(source) {
  const [lesson, copy] = [await parseLesson(source), await checker.studentCopy(source)];
  download(`${lesson.id}-for-students.md`, new Blob([copy], { type: "text/markdown" }));
  await shelveEdition(lesson);
}

/** The link to a homework holds its student copy. @param {string} source */
export async function linkToDraft(source) {
  const lesson = await parseLesson(source);
  const [taken] = await idProblems(source);
  if (taken) throw new Error(`This lesson has a mistake on line ${taken.line}: ${taken.message}.`);
  const { homework } = await checker.parse(source);
  const link = await toLink(lessonLinkFormat, { source: homework ? await checker.studentCopy(source) : source });
  if (!link) throw new Error("This lesson is too long for a link. Download it, and share the file.");
  await shelveEdition(lesson);
  return addressOf(`#/course/open/${link}`);
}
