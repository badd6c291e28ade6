// Loads the page's scripts, which tools/classic-scripts.js has turned from modules into classic scripts.

/** @typedef {(module: {exports: object}, require: (path: string) => object) => void} Body */
/** @typedef {{body: Body, module?: {exports: object}}} Part */

/** By path. @type {Map<string, Part>} */
const parts = new Map();
/** @type {Map<string, Promise<unknown>>} */
const arriving = new Map();

/** @param {string} path */
function run(path) {
  const part = /** @type {Part} */ (parts.get(path));
  if (!part.module) {
    part.module = { exports: {} };
    part.body(part.module, run);
  }
  return part.module.exports;
}

/** @param {string} src a file, which has the name of one of the parts in it */
async function arrive(src) {
  if (parts.has(src)) return;
  const arrival =
    arriving.get(src) ??
    new Promise((done) => {
      document.head.append(Object.assign(document.createElement("script"), { src, onload: done, onerror: done }));
    });
  arriving.set(src, arrival);
  await arrival;
  arriving.delete(src);
  if (!parts.has(src)) throw new TypeError(`${src} could not be loaded.`);
}

/** What the built scripts call in place of import and export. */
export const ringsideParts = {
  /** @param {string} path @param {Body} body */
  add: (path, body) => parts.set(path, { body }),
  /** Runs a part once its files have come. Like import(), it fails with a TypeError if one is missing.
   * @param {string} path @param {string[]} files */
  load: (path, files) => Promise.all(files.map(arrive)).then(() => run(path)),
};
