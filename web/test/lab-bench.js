// The built engine in this process, behind the calls that the Lab makes. It needs no browser.
import { readdirSync, readFileSync } from "node:fs";
import { startEngine } from "../../tools/run-engine.js";
import { examine, planOf } from "../pages/lab/examine.js";
import { presets } from "../pages/lab/presets.js";
import { blankDesign, table } from "../pages/lab/script.js";

const file = readdirSync("dist/site").find((name) => /^engine-.*\.xz$/.test(name));
const call = await startEngine(readFileSync(`dist/site/${file}`));

/** Runs a task to its end, and joins its slices. */
function finish(request, input) {
  call({ op: "start", ...request }, input);
  const results = [];
  for (;;) {
    const slice = call({ op: "step", sliceMs: 1e6 });
    results.at(-1)?.rows?.push(...(slice.rows ?? []));
    results.push(...(slice.results ?? []));
    if (slice.done) return { ...slice, results };
  }
}

const engine = {
  run: async (session, script, quiet) => finish({ session, quiet }, script).results,
  measure: async (session, query) => finish({ session, purpose: "measure" }, JSON.stringify(query)).measured,
  call: async (request, input) => call(request, input),
  discard: async (session) => call({ op: "discard", session }),
};

export const design = (partition, clustering, more) => ({ ...blankDesign, partition, clustering, ...more });

/** A comparison on one node, with no preset and no rules. */
export const ownComparison = (fields) => ({
  ...presets.atlasmart.comparison,
  nodes: 1,
  replicas: 1,
  options: "",
  questions: [],
  ...fields,
});

/** Each design's findings, with its projection and all of its rows as text. */
export async function tryAll(comparison, columns = "*") {
  const all = [];
  for (const each of comparison.designs) {
    const findings = await examine({ engine }, comparison, each);
    const { session } = findings;
    const [{ rows = [] }] = await engine.run(session, `SELECT ${columns} FROM data;`, false);
    const query = { table, of: "projection", ...planOf(comparison, each) };
    const projection = findings.bound && (await engine.measure(session, query));
    all.push({ ...findings, projection, rows: rows.map((row) => JSON.stringify(row)).sort() });
    await engine.discard(session);
  }
  return all;
}
