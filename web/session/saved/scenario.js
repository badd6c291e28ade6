// The scenario format, which docs/formats.md describes. The worker runs this, since a scenario may be large.

import { fromBase64, toBase64 } from "../share/base64.js";
import { expect, fromFile, fromLink, limits, toFile, toLink } from "../share/envelope.js";
import { blobsOf, lineTo, withoutBranches } from "../timeline.js";
import { digest } from "./digest.js";
import { upgradeStep } from "./upgradeStep.js";

/** @import { NamedFile, Query } from "../../engine/types" */
/** @import { Step, Timeline } from "../timeline.js" */
/** A history, with the event that was being shown and where the views were looking.
 * @typedef {{timeline: Timeline, files: NamedFile[], event?: number, view?: Query}} Scenario */

const mostSteps = 1_000_000;
const viewParts = /** @type {const} */ (["table", "key", "node", "around"]);

/** @type {import("../share/envelope.js").Format<Scenario>} */
export const scenarioFormat = { name: "ringside-scenario", noun: "scenario", version: 2, read };

/** A link carries only the current line of history, and the files that it read.
 * @param {Scenario} scenario @param {"file" | "link"} as */
export async function packScenario(scenario, as) {
  if (as === "file") return toFile(scenarioFormat, await write(scenario));
  const timeline = withoutBranches(scenario.timeline);
  const fileBytes = [...blobsOf(timeline, []).values()].reduce((sum, blob) => sum + blob.size, 0);
  if (fileBytes > limits.unpackedLinkBytes) return undefined;
  return toLink(scenarioFormat, await write({ ...scenario, timeline, files: [] }));
}

/** @param {Blob | string} source a file or a link */
export const unpackScenario = (source) =>
  typeof source === "string" ? fromLink(scenarioFormat, source) : fromFile(scenarioFormat, source);

/** @param {NamedFile[]} [files] */
const names = (files) => (files?.length ? Object.fromEntries(files.map(({ name, hash }) => [name, hash])) : undefined);

/** @param {Scenario} scenario */
async function write({ timeline, files, event, view }) {
  /** @type {Record<string, string>} */
  const data = {};
  for (const [hash, blob] of blobsOf(timeline, files)) data[hash] = toBase64(new Uint8Array(await blob.arrayBuffer()));
  const steps = timeline.steps.map((step, i) => ({
    script: step.script,
    after: step.after === i ? undefined : step.after,
    continues: step.continues || undefined,
    quiet: step.quiet || undefined,
    failed: step.failed || undefined,
    answer: step.answer,
    files: names(step.files),
  }));
  const looking = view && Object.fromEntries(viewParts.map((part) => [part, view[part]]));
  return { at: timeline.at, tip: timeline.tip, event, view: looking, steps, files: names(files), data };
}

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
/** @param {any} value @param {number} most */
const isCount = (value, most) => Number.isInteger(value) && value >= 0 && value <= most;

/** @param {any} body @returns {Promise<Scenario>} */
async function read(body) {
  expect(Array.isArray(body.steps), "it has no list of steps");
  expect(body.steps.length <= mostSteps, `it has more than the ${mostSteps} steps allowed`);
  const blobs = await readData(body.data ?? {});
  const steps = body.steps.map((/** @type {unknown} */ step, /** @type {number} */ i) => readStep(step, i, blobs));
  if (body.version === 1) for (const [i, step] of steps.entries()) steps[i] = await upgradeStep(step);
  const { tip = steps.length, at = tip, event, view } = body;
  expect(isCount(tip, steps.length), '"tip" is not the number of a step');
  expect(at === 0 || lineTo(steps, tip).includes(at), '"at" is not the number of a step on the way to "tip"');
  expect(event === undefined || isCount(event, Infinity), '"event" is not a whole number');
  expect(
    view === undefined ||
      (isObject(view) && viewParts.every((part) => ["undefined", "string"].includes(typeof view[part]))),
    '"view" does not name a table, key and node',
  );
  return {
    timeline: { steps, at, tip },
    files: readFiles(body.files ?? {}, blobs, "it"),
    event,
    view: view && Object.fromEntries(viewParts.filter((part) => view[part]).map((part) => [part, view[part]])),
  };
}

/** @param {any} step @param {number} before how many steps there are before it @param {Map<string, Blob>} blobs @returns {Step} */
function readStep(step, before, blobs) {
  const subject = `step ${before + 1}`;
  expect(typeof step?.script === "string" && step.script.trim(), `${subject} has no script`);
  const { script, after = before, continues = false, quiet = false, failed = false, answer, files } = step;
  expect(isCount(after, before), `${subject} does not come after an earlier step`);
  for (const [name, flag] of Object.entries({ continues, quiet, failed })) {
    expect(typeof flag === "boolean", `"${name}" in ${subject} is neither true nor false`);
  }
  expect(
    answer === undefined || (typeof answer === "string" && /^[0-9a-f]{8}$/.test(answer)),
    `${subject} has a bad answer`,
  );
  return { script, after, continues, quiet, failed, answer, files: readFiles(files ?? {}, blobs, subject) };
}

/** @param {any} named @param {Map<string, Blob>} blobs @param {string} subject @returns {NamedFile[]} */
function readFiles(named, blobs, subject) {
  expect(isObject(named), `${subject} does not list its files by name`);
  return Object.entries(named).map(([name, hash]) => {
    const blob = blobs.get(hash);
    expect(blob, `${subject} needs the file ${name.slice(0, 80)}, whose data is missing`);
    return { name, hash, blob };
  });
}

/** @param {any} data */
async function readData(data) {
  expect(isObject(data), '"data" does not list files by hash');
  /** @type {Map<string, Blob>} */
  const blobs = new Map();
  for (const [hash, text] of Object.entries(data)) {
    let blob;
    try {
      blob = new Blob([fromBase64(text)]);
    } catch {
      // The same flaw as a wrong hash.
    }
    expect(blob && (await digest(blob)) === hash, "the data of an imported file does not match its hash");
    blobs.set(hash, blob);
  }
  return blobs;
}
