// What can be marked, and the lesson files that marking it needs.
import homework from "built-in/homework.js";
import outlines from "built-in/outlines.js";
import { findLesson, heirsOf, isBuiltIn } from "../../session/course/library.js";
import { fileOf, shelf } from "../../session/course/shelf.js";
import { headerField } from "./draft.js";

/** @import { Class, Paper } from "../../engine/go/marking" */
/** The keys are the addresses of its lessons, with spaces between them. A scope of one homework or added lesson has
 * its `id`, and one of several lessons has a `title`.
 * @typedef {{label: string, keys: string, id?: string, title?: string}} Scope */

/** The drafts that differ from the lessons on the shelf, then those lessons, and student copies last. In each group the
 * newest comes first. */
function ownLessons() {
  const { lessons, drafts } = shelf.value;
  const shelved = lessons.map(({ key, source, outline: { id, title, forStudents } }) => ({
    key,
    source,
    id,
    label: `${title} (${forStudents ? "student copy, " : ""}${key})`,
    forStudents,
  }));
  const unshared = drafts
    .filter(({ text }) => !lessons.some(({ source }) => source === text))
    .map(({ id, text }) => ({
      key: `draft:${id}`,
      source: text,
      id: headerField(text, "id"),
      label: `${headerField(text, "title")} (draft)`,
    }));
  return [
    ...shelved.filter((one) => one.forStudents),
    ...shelved.filter((one) => !one.forStudents),
    ...unshared,
  ].reverse();
}

/** The ids of the lessons that a paper answers. @param {Paper} paper */
const lessonsOf = ({ hand_in }) => [...new Set(hand_in?.answers.map(({ lesson }) => lesson))];

/** @param {Paper[]} papers @returns {Scope[]} */
export function scopesOf(papers) {
  const weeks = [...new Set(outlines.map(({ week }) => week))];
  /** @param {string} title @param {typeof outlines} some */
  const several = (title, some) => ({ label: title, title, keys: some.map(({ id }) => id).join(" ") });
  const own = ownLessons();
  const hosted = [...new Set(papers.flatMap(lessonsOf))].filter(
    (id) => !isBuiltIn(id) && !own.some((lesson) => lesson.id === id),
  );
  return [
    several("The whole course", outlines),
    ...own.map(({ key, id, label }) => ({ label, keys: key, id: isBuiltIn(id) ? undefined : id })),
    ...homework.map(({ id, title }) => ({ label: title, keys: id, id })),
    ...weeks.map((week) =>
      several(
        `Week ${week}`,
        outlines.filter((outline) => outline.week === week),
      ),
    ),
    ...outlines.map(({ id, title }, i) => ({ label: `${i + 1}. ${title}`, keys: id })),
    ...hosted.map((id) => ({ label: `lessons/${id}.md on this site`, keys: id })),
  ];
}

/** The homework or added lesson on which most students worked last, or else the whole course.
 * @param {Scope[]} scopes @param {Paper[]} papers */
export function likeliestScope(scopes, papers) {
  const isCandidate = (/** @type {string} */ id) => scopes.some((scope) => scope.id === id);
  const latest = papers.flatMap((paper) => lessonsOf(paper).findLast(isCandidate) ?? []);
  const votes = (/** @type {Scope} */ scope) => latest.filter((id) => id === scope.id).length;
  return scopes.reduce((best, scope) => (votes(scope) > votes(best) ? scope : best));
}

/** @param {string} key */
const fileAt = async (key) => ownLessons().find((own) => own.key === key)?.source ?? fileOf(await findLesson(key));

/** @param {Scope} scope @returns {Promise<Omit<Class, "papers">>} */
export async function lessonsFor({ keys, title }) {
  const lessons = await Promise.all(keys.split(" ").map(fileAt));
  const ids = lessons.map((source) => headerField(source, "id"));
  const homes = outlines
    .filter(({ id }) => ids.includes(id))
    .flatMap(({ steps }) => steps.flatMap((s) => s.home ?? []));
  const related = [...new Set([...ids, ...homes].flatMap((id) => [id, ...heirsOf(id)]))];
  // The site may have no lesson with such an id.
  const hosted = related.filter((id) => !isBuiltIn(id)).map((id) => fileAt(id).catch(() => []));
  const own = ownLessons().filter(({ id }) => related.includes(id));
  return {
    title,
    lessons,
    built_in: await Promise.all(related.filter(isBuiltIn).map(fileAt)),
    others: [...own.map(({ source }) => source), ...(await Promise.all(hosted)).flat()],
  };
}
