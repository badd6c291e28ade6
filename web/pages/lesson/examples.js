// Gives the markers in a design's statements example values, so that the statements can run on the stage.

import { checker } from "../../session/course/checker.js";
import { findLesson } from "../../session/course/library.js";
import { asTyped } from "../../session/typed.js";

/** @import { Task } from "./attempt.js" */

/** @param {Pick<Task, "address" | "lesson">} task */
export const sourceOf = async ({ address, lesson }) => lesson.source ?? (await findLesson(address)).source;

/** @param {Task} task @param {string} script @returns {Promise<{script: string, problem: string}>} */
export async function fill(task, script) {
  // Spares the script a wait behind the last check.
  if (!task.challenge.markers || !/[:?]/.test(script)) return { script, problem: "" };
  const filled = await checker.fill(await sourceOf(task), task.challenge.id, script);
  if (filled.script !== script) asTyped.set(filled.script, script);
  const name = filled.unknown?.[0];
  return { script: filled.script, problem: name === undefined ? "" : whyUnfilled(task.challenge, name) };
}

/** @param {Task["challenge"]} challenge @param {string} name of a marker that got no value */
function whyUnfilled({ markers = [] }, name) {
  if (!name) return "Write the name of each marker instead of ?.";
  const names = markers.map((marker) => marker.name);
  return names.includes(name)
    ? `A SELECT cannot use :${name}, because no question of this challenge knows that value. Write the value itself, or leave it out.`
    : `There is no marker :${name}. Check its spelling. A write can use :${names.join(", :")}.`;
}
