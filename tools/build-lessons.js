// Parses the files in lessons/ into modules, so that the bundler can load each on demand.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { outlineOf } from "../web/session/course/outline.js";
import { follow } from "../web/session/focus.js";
import { go } from "./go.js";
import { startEngine } from "./run-engine.js";

const out = resolve("dist/lessons");

/** @param {string} folder */
const filesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => /^\d.*\.md$/.test(name))
    .sort()
    .map((name) => `${folder}/${name}`);

/** What the stage shows when a lesson opens.
 * @param {import("../web/session/course/types").Lesson} lesson @param {Uint8Array<ArrayBuffer>} engine */
async function openingScene({ steps: [first] }, engine) {
  const call = await startEngine(engine);
  const setup = first.blocks.filter(({ kind }) => kind === "setup");
  call({ op: "start" }, setup.map(({ text }) => text).join("\n"));
  /** @type {import("../web/engine/types").Result[]} */
  const results = call({ op: "step", sliceMs: 60_000 }).results;
  return call({ op: "view", query: results.reduce(follow, {}) });
}

/** @param {Uint8Array<ArrayBuffer>} engine the packed engine
 * @returns {Promise<Record<string, string>>} the bundler's alias for the modules, which web/globals.d.ts describes */
export async function buildLessons(engine) {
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
  write("first-scene", await openingScene(lessons[0], engine));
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
