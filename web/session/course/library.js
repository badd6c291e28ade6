// Finds a lesson by its address: among those built in, on the user's shelf, or beside the site.
import loaders from "built-in/loaders.js";
import outlines from "built-in/outlines.js";
import { checker } from "./checker.js";
import { indexAt } from "./outline.js";
import { record } from "./record.js";
import { shelf } from "./shelf.js";

/** @import { Lesson } from "./types" */
/** @typedef {Lesson & {source: string}} Whole */

/** @type {Map<string, Whole>} */
const parsed = new Map();

/** Whether a lesson or a homework of the course has this id. @param {string} id */
export const isBuiltIn = (id) => loaders.has(id);

/** Gives the student's own variant. @param {string} source @returns {Promise<Whole>} rejects with the file's first mistake */
export async function parseLesson(source) {
  const [known, student] = [parsed.get(source), record.value.id];
  if (known && (known.student ?? student) === student) return known;
  const { lesson, problems } = await checker.parse(source, student);
  if (!lesson) throw new Error(`This lesson has a mistake on line ${problems[0].line}: ${problems[0].message}.`);
  // A copy of a built-in lesson shares its saved work.
  const original = outlines.find(({ id }) => id === lesson.id);
  for (const { challenge } of lesson.steps) {
    if (challenge) challenge.home = original?.steps.find((step) => step.challenge === challenge.id)?.home;
    if (challenge && lesson.variant) challenge.student = student;
  }
  const whole = lesson.variant ? { ...lesson, source: lesson.variant, file: source, student } : { ...lesson, source };
  parsed.set(source, whole);
  return whole;
}

/** The address of the lesson that was open last, of those that this browser can still open. */
export function lastAddress() {
  const { lessons } = shelf.value;
  const addresses = record.value.lessons.map(({ id, address }) => {
    if (address === id || lessons.some(({ key }) => key === address)) return address;
    return loaders.has(id) ? id : lessons.findLast(({ outline }) => outline.id === id)?.key;
  });
  return addresses.findLast(Boolean);
}

/** The built-in lesson that has the step with this address now. @param {string} address @param {number} number */
export const holderOf = (address, number) => outlines.find((outline) => indexAt(outline, number, address) >= 0)?.id;

/** The built-in lessons to which challenges of this one have moved. @param {string} id */
export const heirsOf = (id) =>
  outlines.filter((other) => other.id !== id && other.steps.some(({ home }) => home === id)).map((other) => other.id);

/** @param {string} address @returns {Promise<Whole>} */
export async function findLesson(address) {
  const load = loaders.get(address);
  // The page has only the student copy of a homework, as text.
  if (load) return load().then(({ default: built }) => (typeof built === "string" ? parseLesson(built) : built));
  const shelved = shelf.value.lessons.find(({ key }) => key === address);
  if (shelved) return parseLesson(shelved.source);
  if (!/^[a-z0-9-]+$/.test(address)) {
    throw new Error("This lesson is kept in another browser. Ask for its file, or for the link that Share gives.");
  }
  const response = await fetch(`lessons/${address}.md`, { cache: "no-cache" });
  // Some hosts answer every unknown address with the front page.
  if (!response.ok || response.headers.get("Content-Type")?.includes("html")) {
    throw new Error(`This site has no lesson named ${address}.`);
  }
  return parseLesson(await response.text());
}
