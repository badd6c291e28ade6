// Parses the files in lessons/ into modules, so that the bundler can load each on demand.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { outlineOf } from "../web/session/course/outline.js";
import { go } from "./go.js";

const out = resolve("dist/lessons");

/** @param {string} folder */
const filesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => /^\d.*\.md$/.test(name))
    .sort()
    .map((name) => `${folder}/${name}`);

/** @returns {Record<string, string>} the bundler's alias for them, which web/globals.d.ts describes */
export function buildLessons() {
  const paths = filesIn("lessons");
  /** @type {import("../web/session/course/types").Lesson[]} */
  const [glossary, reference, ...lessons] = JSON.parse(
    go(["run", "./tools/lessonjson", "lessons/glossary.md", "lessons/reference.md", ...paths]),
  );
  // Work on a challenge stays saved under the lesson that had it first, so that earlier progress and hand-ins find it.
  for (const { challenge, was } of lessons.flatMap(({ steps }) => steps)) {
    if (challenge && was) challenge.home = was[0].lesson;
  }
  mkdirSync(out, { recursive: true });
  /** @param {string} name @param {unknown} value */
  const write = (name, value) => writeFileSync(`${out}/${name}.js`, `export default ${JSON.stringify(value)};`);
  write("first", lessons[0]);
  write("glossary", glossary.steps);
  write("reference", reference.steps);
  write("outlines", lessons.map(outlineOf));
  for (const [i, lesson] of lessons.entries()) {
    write(`lesson-${lesson.id}`, { ...lesson, source: readFileSync(paths[i], "utf8") });
  }
  /** @type {import("../web/session/course/types").Lesson[]} */
  const homework = JSON.parse(go(["run", "./tools/lessonjson", ...filesIn("lessons/homework")]));
  write("homework", homework.map(outlineOf));
  for (const { id, file } of homework) write(`lesson-${id}`, file);
  const loaders = [...lessons, ...homework].map(({ id }) => `["${id}", () => import("./lesson-${id}.js")]`);
  writeFileSync(`${out}/loaders.js`, `export default new Map([${loaders}]);`);
  return { "built-in": out };
}
