// Runs long work a slice at a time, which is what lets progress out and a cancellation in.
import { digest } from "../session/saved/digest.js";
import { byteLength, bytesOf, call } from "./call.js";

/** @import { slice as Slice } from "../engine/go/host" */
/** @import { NamedFile } from "../engine/types" */
/** @import { Line } from "./worker.js" */
/** @typedef {{name: string, blob: Blob, hash?: string}} Held */

const sliceMs = 50;
let lastTask = 0;

/** The files of the script whose slice is running. @type {{files: Map<string, Held>, read: Held[]}} */
let shelf;

self.ringsideFile = (name) => {
  const file = shelf.files.get(name);
  if (file) shelf.read.push(file);
  return file && bytesOf(file.blob);
};

self.ringsideSave = (name, bytes) => void shelf.files.set(name, { name, blob: new Blob([bytes]) });

/** Lets waiting messages in, without the delay that a timer would add. */
export const breathe = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  });

/** Runs a task of wasm/internal/host, and hands each slice to `take`.
 * @param {object} request @param {string} input @param {Line} line @param {(slice: Slice) => void} [take]
 * @param {typeof shelf} [own] its files
 * @returns {Promise<Slice | undefined>} the last slice, unless the task was cancelled */
async function inSlices(request, input, line, take, own = { files: new Map(), read: [] }) {
  const task = ++lastTask;
  call({ ...request, op: "start", task }, input);
  while (!line.cancelled) {
    shelf = own;
    /** @type {Slice} */
    const slice = call({ op: "step", task, sliceMs });
    take?.(slice);
    if (slice.done) return slice;
    line.tell({ progress: slice.progress });
    await breathe();
  }
  call({ op: "stop", task });
}

/** One with a purpose is a replay, which gives no results.
 * @param {{script: string, files?: NamedFile[], purpose?: string}} request @param {Line} line */
export async function run({ script, files = [], ...request }, line) {
  /** @type {typeof shelf} */
  const own = { files: new Map(files.map((file) => [file.name, file])), read: [] };
  const last = await inSlices(request, script, line, ({ rows, results }) => line.tell({ rows, results }), own);
  if (!last) return undefined;
  const written = [...own.files.values()].filter(({ hash }) => !hash);
  for (const file of [...written, ...own.read]) file.hash ??= await digest(file.blob);
  const steps = (last.steps ?? []).map(({ files, ...step }) =>
    files ? { ...step, files: firstOfEachName(own.read.splice(0, files.length)) } : step,
  );
  return { steps, written, trimmed: last.trimmed };
}

/** @param {Held[]} files */
const firstOfEachName = (files) => [...new Map(files.reverse().map((file) => [file.name, file])).values()];

/** @param {{scripts: string[]}} request @param {Line} line */
export async function catchUp({ scripts, ...request }, line) {
  const task = { ...request, purpose: "catch-up", lengths: scripts.map(byteLength) };
  await inSlices(task, scripts.join("\n"), line, ({ steps }) => line.tell({ steps }));
}

/** @param {object} request @param {Line} line @param {string} query */
export const measure = async (request, line, query) =>
  (await inSlices({ ...request, purpose: "measure" }, query, line))?.measured;
