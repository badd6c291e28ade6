// What has been given to the page that marks. It lasts until the page is closed.
import { signal } from "@preact/signals";
import { courseWorker } from "../../session/course/checker.js";
import { readLessonFile } from "../../session/course/lessonFile.js";
import { parseLesson } from "../../session/course/library.js";
import { shelveEdition } from "../../session/course/shelf.js";
import { complain, notify } from "../../ui/notices.js";

/** @import { Paper, Roster } from "../../engine/go/marking" */

/** One byte more than the largest ZIP, which is enough for a larger file to be refused. */
const mostSentBytes = (256 << 20) + 1;

export const papers = signal(/** @type {Paper[]} */ ([]));
export const roster = signal(/** @type {Roster | undefined} */ (undefined));
/** The addresses of the lessons that the instructor chose, with spaces between them. */
export const chosenScope = signal("");
/** How many files are still being read. */
export const reading = signal(0);

/** @param {File} file */
export async function addRoster(file) {
  roster.value = await courseWorker.send({ op: "roster" }, file.slice(0, mostSentBytes));
}

/** @param {File} file */
export async function addLesson(file) {
  chosenScope.value = await shelveEdition(await parseLesson(await readLessonFile(file)));
}

/** @param {File} file @returns {Promise<Paper[]>} */
const readPapers = (file) =>
  courseWorker
    .send({ op: "papers", name: file.name }, file.slice(0, mostSentBytes))
    .catch(({ message }) => [{ file: file.name, problem: message }]);

/** Takes hand-ins, ZIPs of them, a roster and a lesson. @param {File[]} files */
export async function addPapers(files) {
  /** @type {Paper[][]} */
  const found = [];
  reading.value += files.length;
  for (const file of files) {
    if (/\.[ct]sv$/i.test(file.name)) await addRoster(file).catch(complain);
    else if (/\.md$/i.test(file.name)) await addLesson(file).catch(complain);
    else found.push(await readPapers(file));
  }
  if (found.length) add(found.flat());
  reading.value -= files.length;
}

export function clearPapers() {
  const cleared = papers.value;
  papers.value = [];
  notify({ text: "The hand-ins were cleared.", action: { label: "Put back", run: () => add(cleared) }, brief: true });
}

/** A file that is given twice counts once. @param {Paper[]} added */
function add(added) {
  papers.value = [...new Map([...papers.value, ...added].map((paper) => [JSON.stringify(paper), paper])).values()];
}
