// Runs the engine off the page's thread. Each request is acknowledged, gets any number of progress messages, and then
// one value or error.
import { digest } from "../session/saved/digest.js";
import { packScenario, unpackScenario } from "../session/saved/scenario.js";
import { call, Stopped } from "./call.js";
import { loadEngine } from "./load.js";
import { rehearsal } from "./rehearsal.js";
import { breathe, catchUp, measure, run } from "./run.js";

/** @typedef {{tell(news: object): void, cancelled: boolean}} Line */

/** What the worker does itself. Every other request goes to the engine as it is.
 * @type {Record<string, (request: any, line: Line, input: any) => unknown>} */
const operations = {
  load: (request, line) => loadEngine(request, (progress) => line.tell({ progress })),
  run,
  measure,
  "catch-up": catchUp,
  digest: ({ blob }) => digest(blob),
  pack: ({ scenario, as }) => packScenario(scenario, as),
  unpack: ({ source }) => unpackScenario(source),
};

/** @type {Map<number, Line>} */
const lines = new Map();

/** It runs while the page is busy with its first drawing, and lets each request go first. */
async function rehearse() {
  for (const _ of rehearsal()) await breathe();
}

self.onmessage = async ({ data: { id, request, input } }) => {
  const open = lines.get(id);
  if (!request) return open && Object.assign(open, { cancelled: true });
  const line = { tell: (/** @type {object} */ news) => postMessage({ id, ...news }), cancelled: false };
  lines.set(id, line);
  line.tell({});
  try {
    const operation = operations[request.op];
    line.tell({ value: await (operation ? operation(request, line, input) : call(request, input)) });
    if (request.role === "engine") rehearse();
  } catch (error) {
    line.tell({ error: error instanceof Error ? error.message : String(error), fatal: error instanceof Stopped });
  }
  lines.delete(id);
};
