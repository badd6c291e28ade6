// The course's saved formats, which docs/formats.md describes.
import { upgrade } from "../saved/version1.js";
import { expect } from "../share/envelope.js";

/** @import { Format } from "../share/envelope.js" */
/** The edition is that of the challenge which the scripts answered.
 * @typedef {{lesson: string, challenge: string, edition?: string, scripts: string[]}} Answer */
/** The scripts are the latest try. The solution is the last that passed, and the edition is the solution's if there is
 * one. `passed` lists every edition that was solved, and `earlier` the tries that were replaced.
 * `student` is the id whose variant the solution is for.
 * @typedef {Answer & {hints: number, solution?: string[], student?: string, passed?: string[], earlier?: string[][]}}
 * Attempt */
/** @typedef {{id: string, address?: string, step: number, name?: string, seen: number[]}} Visits */
/** How many of a step's commands were run, how many of the lesson's scripts were then undone, and what came next.
 * @typedef {{lesson: string, step: string, number?: number, ran: number, undone: number, own: string[]}} StepWork */
/** The step's `number`, and the `positions` of the question and the choice, find it again after its words have changed.
 * @typedef {{lesson: string, step: string, number?: number, question: string, choice: string, positions?: number[]}}
 * Guess */
/** @typedef {{student: string, id: string, lessons: Visits[], attempts: Attempt[], steps: StepWork[],
 * guesses: Guess[]}} Progress */
/** @typedef {{key: string, source: string, outline: import("./types").Outline}} Shelved */
/** `edited` is a time in milliseconds, or 0 if it is not known.
 * @typedef {{id: string, text: string, edited: number}} Draft */
/** @typedef {{drafts: Draft[], lessons: Shelved[]}} Shelf */

export const mostNameCharacters = 100;
const mostEntries = 2000;

/** @param {unknown} value */
const isText = (value) => typeof value === "string";
/** @param {any} value */
const isCount = (value) => Number.isInteger(value) && value >= 0;
/** @param {any} value */
const isId = (value) => isText(value) && /^[a-z0-9-]+$/.test(value);
/** @param {any} value @param {(item: any) => boolean} test */
const isListOf = (value, test) => Array.isArray(value) && value.every(test);
/** @param {any} value */
const isTexts = (value) => isListOf(value, isText);
/** @param {any} value @param {(value: any) => boolean} test */
const isAbsentOr = (value, test) => value === undefined || test(value);
/** @param {any} value */
const isAddress = (value) => isText(value) && /^[a-z0-9-]+(\.[a-z0-9]+)?$/.test(value);

/** @template T @param {any} body @param {string} name @param {(entry: any, subject: string) => T} read @returns {T[]} */
function entries(body, name, read) {
  expect(Array.isArray(body[name]), `it has no list of ${name}`);
  expect(body[name].length <= mostEntries, `it has more than the ${mostEntries} ${name} allowed`);
  return body[name].map((/** @type {any} */ entry, /** @type {number} */ i) =>
    read(entry ?? {}, `entry ${i + 1} of "${name}"`),
  );
}

/** @param {any} name @param {string} field @returns {string} */
function readName(name, field) {
  expect(
    isText(name) && name.length <= mostNameCharacters,
    `"${field}" is not a name of at most ${mostNameCharacters} characters`,
  );
  return name.trim();
}

/** @param {any} entry @param {string} subject @returns {Answer} */
function readAnswer({ lesson, challenge, edition, scripts }, subject) {
  expect(isId(lesson) && isId(challenge), `${subject} does not name a lesson and a challenge by their ids`);
  expect(isTexts(scripts), `${subject} has no list of scripts`);
  expect(isAbsentOr(edition, isText), `the edition in ${subject} is not text`);
  return { lesson, challenge, edition, scripts };
}

/** @param {any} entry @param {string} subject @returns {Attempt} */
function readAttempt({ hints, solution, student, passed, earlier, ...answer }, subject) {
  expect(isCount(hints), `${subject} has no count of hints`);
  expect(isAbsentOr(solution, isTexts), `the solution in ${subject} is not a list of scripts`);
  expect(isAbsentOr(student, isText), `the student id in ${subject} is not text`);
  expect(isAbsentOr(passed, isTexts), `"passed" in ${subject} is not a list of editions`);
  expect(isListOf(earlier ?? [], isTexts), `the earlier tries in ${subject} are not lists of scripts`);
  return { ...readAnswer(answer, subject), hints, solution, student, passed, earlier: earlier ?? undefined };
}

/** @param {Attempt} attempt @returns {Attempt} */
const upgradeAttempt = (attempt) => ({
  ...attempt,
  scripts: attempt.scripts.map(upgrade),
  solution: attempt.solution?.map(upgrade),
});

/** @param {any} entry @param {string} subject @returns {Visits} */
function readVisits({ id, address, step, name, seen }, subject) {
  expect(isId(id) && isCount(step) && isListOf(seen, isCount), `${subject} is not an id with step numbers`);
  expect(isAbsentOr(address, isAddress) && isAbsentOr(name, isText), `${subject} does not name a place in a lesson`);
  return { id, address, step, name, seen };
}

/** @param {any} entry @param {string} subject @returns {StepWork} */
function readStepWork({ lesson, step, number, ran, undone, own }, subject) {
  const sound = isId(lesson) && isText(step) && isCount(ran) && isCount(undone) && isTexts(own);
  expect(sound && isAbsentOr(number, isCount), `${subject} is not a step with its commands`);
  return { lesson, step, number, ran, undone, own };
}

/** @param {any} entry @param {string} subject @returns {Guess} */
function readGuess({ lesson, step, number, question, choice, positions }, subject) {
  expect(isId(lesson) && isTexts([step, question, choice]), `${subject} is not a question with a choice`);
  expect(isAbsentOr(number, isCount) && isListOf(positions ?? [], isCount), `a position in ${subject} is not a number`);
  return { lesson, step, number, question, choice, positions: positions ?? undefined };
}

/** @type {Format<Progress> & {read(body: any): Progress}} */
export const progressFormat = {
  name: "ringside-progress",
  noun: "progress",
  version: 2,
  read: (body) => ({
    student: readName(body.student, "student"),
    id: readName(body.id ?? "", "id"),
    lessons: entries(body, "lessons", readVisits),
    attempts: entries(body, "attempts", readAttempt).map((one) => (body.version === 1 ? upgradeAttempt(one) : one)),
    steps: body.version === 1 ? [] : entries(body, "steps", readStepWork),
    guesses: body.version === 1 ? [] : entries(body, "guesses", readGuess),
  }),
};

/** The Go package `marking` reads it. */
export const handInFormat = { name: "ringside-handin", noun: "hand-in", version: 2 };

/** A lesson's file inside a link. @type {Format<string>} */
export const lessonLinkFormat = {
  name: "ringside-lesson",
  noun: "lesson",
  version: 1,
  // A lesson is longer than most histories. Browsers do not send this part of an address, so no server limits it.
  linkCharacters: 32_000,
  read({ source }) {
    expect(isText(source), "it holds no lesson");
    return source;
  },
};

/** @param {any} outline */
const isOutline = (outline) =>
  isId(outline?.id) &&
  isTexts([outline.title, outline.summary ?? ""]) &&
  isCount(outline.minutes) &&
  isAbsentOr(outline.language, (tag) => isText(tag) && /^[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?$/i.test(tag)) &&
  isListOf(outline.steps, (step) => isTexts([step?.title, step?.challenge ?? "", step?.edition ?? ""]));

/** Version 1 had one draft, and a draft that was tried as a student may be the only copy of an earlier one.
 * @param {string} draft @param {Shelved[]} lessons @returns {Draft[]} */
function draftsOfVersion1(draft, lessons) {
  const tried = lessons.filter(({ key, source }) => key.endsWith(".draft") && source !== draft);
  return [...tried.map(({ source }) => source), draft]
    .filter(Boolean)
    .map((text, i) => ({ id: `v1-${i}`, text, edited: 0 }));
}

/** @type {Format<Shelf> & {read(body: any): Shelf}} */
export const shelfFormat = {
  name: "ringside-shelf",
  noun: "lessons",
  version: 2,
  read(body) {
    const lessons = entries(body, "lessons", ({ key, source, outline }, subject) => {
      expect(isAddress(key) && isText(source) && isOutline(outline), `${subject} is not a lesson`);
      return { key, source, outline };
    });
    if (body.draft !== undefined) {
      expect(isText(body.draft), "its draft is not text");
      return { drafts: draftsOfVersion1(body.draft, lessons), lessons };
    }
    const drafts = entries(body, "drafts", ({ id, text, edited }, subject) => {
      expect(isId(id) && isText(text) && isCount(edited), `${subject} is not a draft`);
      return { id, text, edited };
    });
    return { drafts, lessons };
  },
};
