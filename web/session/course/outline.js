/** A step's title, for a list in which all are challenges. @param {string} title */
export const challengeName = (title) => title.replace(/^Challenge: (.)/, (_, first) => first.toUpperCase());

/** What the course map shows of a lesson. @param {import("./types").Lesson} lesson @returns {import("./types").Outline} */
export const outlineOf = ({ id, title, minutes, week, summary, core, language, variant, steps }) => ({
  id,
  title,
  minutes,
  week,
  summary,
  core,
  language,
  varied: variant ? true : undefined,
  forStudents: steps.some(({ challenge }) => challenge?.withheld) || undefined,
  steps: steps.map(({ title, number, was, optional_minutes, challenge }) => ({
    title,
    number,
    was,
    optional_minutes,
    challenge: challenge?.id,
    edition: challenge?.edition,
    home: challenge?.home,
  })),
});

/** What a step is saved under. It is the title, so that it stays true when steps move.
 * @param {{title: string}[]} steps @param {number} index */
export function stepName(steps, index) {
  const { title } = steps[index];
  const namesakes = steps.slice(0, index).filter((step) => step.title === title).length;
  return namesakes ? `${title}\n${namesakes + 1}` : title;
}

/** @typedef {{id: string, steps: Pick<import("./types").Outline["steps"][0], "title" | "number" | "was">[]}} Numbered */

/** @param {Numbered} lesson @param {number} index */
export const numberAt = ({ steps }, index) => steps[index].number ?? index + 1;

/** @param {{address: string, lesson: Numbered}} place @param {number} index */
export const stepLink = ({ address, lesson }, index) => `#/lesson/${address}/${numberAt(lesson, index)}`;

/** The index of the step that has or had an address, or -1.
 * @param {Numbered} lesson @param {number} number @param {string} [id] */
export const indexAt = (lesson, number, id = lesson.id) =>
  lesson.steps.findIndex(
    ({ was = [] }, i) =>
      (id === lesson.id && numberAt(lesson, i) === number) ||
      was.some((old) => old.lesson === id && old.number === number),
  );

/** The index of the step where the student was, in this edition of the lesson, or -1.
 * @param {Numbered} lesson @param {{id: string, step: number, name?: string}} visits */
export function savedIndex(lesson, { id, step, name }) {
  const named = id === lesson.id ? lesson.steps.findIndex((_, i) => stepName(lesson.steps, i) === name) : -1;
  return named < 0 ? indexAt(lesson, step, id) : named;
}

/** The index at which a lesson opens by itself. A step that has moved here brings the student's place with it.
 * @param {Numbered} lesson @param {import("./formats.js").Visits[]} visited the latest last */
export const resumeAt = (lesson, visited) =>
  visited.map((visits) => savedIndex(lesson, visits)).findLast((index) => index >= 0) ?? 0;

/** The id under which the work on a challenge is saved and handed in.
 * @param {{id: string}} lesson @param {{home?: string}} challenge */
export const homeOf = (lesson, { home }) => home ?? lesson.id;
