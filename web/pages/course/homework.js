import homework from "built-in/homework.js";
import { useEffect, useState } from "preact/hooks";
import { findLesson } from "../../session/course/library.js";
import { outlineOf } from "../../session/course/outline.js";
import { record } from "../../session/course/record.js";
import { renewOutline, shelf } from "../../session/course/shelf.js";
import { complain } from "../../ui/notices.js";

/** @import { Outline } from "../../session/course/types" */

/** The outlines of the built-in homework. An outline names editions, and those of a homework depend on the student's
 * id. So this makes each outline again for that id, also on the shelf, once the student has tried the homework. */
export function useHomework() {
  const [outlines, setOutlines] = useState(homework);
  const { id, attempts } = record.value;
  useEffect(() => {
    const isTried = (/** @type {Outline} */ outline) => attempts.some(({ lesson }) => lesson === outline.id);
    const renewed = homework.map((outline) => (isTried(outline) ? findLesson(outline.id).then(outlineOf) : outline));
    Promise.all(renewed).then(setOutlines, complain);
    for (const { key, outline } of shelf.value.lessons) {
      if (outline.varied && isTried(outline)) findLesson(key).then(renewOutline, complain);
    }
  }, [id, attempts.length]);
  return outlines;
}
