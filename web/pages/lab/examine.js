// Fills one design's cluster, asks it the questions, and checks the answers against a table that keeps every row.
import { addedColumns, bucketRule, freeName, idOf, items, ownBuckets, spanOf, typeOf } from "./columns.js";
import { statements, windowConditions, windowProblem } from "./question.js";
import { laps, referee, setUp, table } from "./script.js";

/** @import { Result } from "../../engine/types" */
/** @import { Measurements } from "../../engine/signals" */
/** @import { Answer, Comparison, Design, Extent, Findings, Question, Trial } from "./types" */
/** @typedef {{engine: typeof import("../../engine/client.js").engine, signal?: AbortSignal}} Bench */
/** What is true of a question, whatever the design. @typedef {{rows?: string[], extent?: Extent}} Truth */

let known = { recipe: "", truths: /** @type {Truth[]} */ ([]) };
let clusters = 0;

/** Everything that a design's findings depend on. @param {Comparison} comparison @param {Design} design */
export function recipeOf(comparison, design) {
  const asked = comparison.questions.map(({ name: _, ...question }) => question);
  return JSON.stringify([
    setUp(comparison, design),
    laps(comparison, design),
    asked,
    comparison.order,
    comparison.time,
  ]);
}

/** What a projection needs to know of the workload that was run.
 * @param {Comparison} comparison @param {Design} design */
export function planOf(comparison, design) {
  const own = ownBuckets(comparison, design);
  const added = addedColumns(comparison, design).bucket;
  const spans = [
    ...own.map((name) => spanOf(comparison, design, name) / 1000),
    ...(added ? [design.bucket * 3600] : []),
  ];
  const bucket = spans.length > 0 ? Math.min(...spans) : 0;
  const bucketColumns = [...own.map(idOf), ...(added ? [added.name] : [])];
  return {
    plan: { ...comparison.plan, events: comparison.rows, seconds: comparison.hours * 3600, bucket, bucketColumns },
  };
}

class Scratch {
  /** @param {Bench} bench @param {Comparison} comparison @param {Design} design */
  constructor({ engine, signal }, comparison, design) {
    this.engine = engine;
    this.signal = signal;
    this.comparison = comparison;
    this.design = design;
    this.session = `lab trial ${++clusters}`;
    this.script = /** @type {string[]} */ ([]);
    this.warnings = /** @type {string[]} */ ([]);
  }

  /** @param {string} script @param {(fraction: number) => void} [onProgress] */
  async run(script, onProgress) {
    const [{ error, warnings = [] }] = await this.engine.run(this.session, script, true, onProgress, {
      signal: this.signal,
    });
    if (error) throw new Error(`${error.message}. ${error.hint}`.replace("..", "."));
    this.script.push(script);
    return warnings;
  }

  /** @param {string} statement */
  async select(statement) {
    return (await this.engine.run(this.session, statement, false, undefined, { signal: this.signal }))[0];
  }

  /** @template {keyof Measurements} K @param {K} of @param {object} [more] @returns {Promise<Measurements[K]>} */
  measure(of, more) {
    return this.engine.measure(this.session, { table, of, ...more }, { signal: this.signal });
  }

  /** @param {(change: Partial<Trial>) => void} [report] */
  async fill(report) {
    await this.run(setUp(this.comparison, this.design));
    const all = laps(this.comparison, this.design);
    /** @type {Trial["samples"]} */
    let samples = [];
    for (const [i, lap] of all.entries()) {
      const warnings = await this.run(lap, (fraction) => report?.({ progress: (i + fraction) / all.length }));
      if (warnings.length > 0) this.warnings = warnings;
      if (all.length > 1) samples = [...samples, await this.measure("amplification")];
      report?.({ progress: (i + 1) / all.length, samples });
    }
  }

  /** The result of the first statement that the engine does not call invalid, or else of the last.
   * @param {Question} question @param {Extent} [extent] */
  async ask(question, extent) {
    let asked;
    for (const { text, filters } of statements(this.comparison, this.design, question, extent)) {
      asked = { result: await this.select(text), filters };
      if (asked.result.error?.class !== "Invalid") break;
    }
    return /** @type {Pick<Answer, "result" | "filters">} */ (asked);
  }

  /** @param {Result} result */
  identities({ columns = [], rows = [] }) {
    const places = items(this.comparison.order).map((item) => columns.findIndex(({ name }) => name === idOf(item)));
    return rows.map((row) => JSON.stringify(places.map((place) => row[place])));
  }
}

/** The values of a column in a question's window, as CQL. An application knows which of its buckets a window meets.
 * @param {Scratch} scratch the referee's @param {string} name @param {Question} question */
async function valuesInWindow(scratch, name, question) {
  const { comparison, design } = scratch;
  const where = [`${design.partition[0]} = 1`, ...windowConditions(comparison, design, question)].join(" AND ");
  const { ok, rows = [] } = await scratch.select(`SELECT toJson(${name}) FROM data WHERE ${where} ALLOW FILTERING;`);
  const quote = typeOf(comparison, name).endsWith("uuid") ? "" : "'";
  return ok ? [...new Set(rows.map(([json]) => String(json).replaceAll('"', quote)))].sort() : undefined;
}

/** @param {Bench} bench @param {Comparison} comparison @returns {Promise<Truth[]>} one for each question */
async function findTruths(bench, comparison) {
  const [alone, design] = referee(comparison);
  if (comparison.questions.length === 0 || design.clustering.length === 0) return [];
  // The least and greatest values of this column say which of the buckets that the Lab adds can hold rows.
  const hour = freeName(alone, "hour");
  const timed = { ...alone, columns: `${alone.columns}, ${hour} bigint` };
  const options = `${design.options} ${hour}=${bucketRule(comparison, "1h")},absent:0`;
  const scratch = new Scratch(bench, timed, { ...design, options });
  const own = [...new Set(comparison.designs.flatMap((each) => ownBuckets(comparison, each)))];
  const recipe = JSON.stringify([recipeOf(timed, scratch.design), own]);
  if (known.recipe === recipe) return known.truths;
  try {
    await scratch.fill();
    const { rows: [ends] = [[]] } = await scratch.select(`SELECT min(${hour}), max(${hour}) FROM data;`);
    const [earliest, latest] = ends.map((ms) => (ms === null ? undefined : Number(ms)));
    const truths = [];
    for (const question of comparison.questions) {
      const where = [`${design.partition[0]} = 1`, question.where.trim()].filter(Boolean).join(" AND ");
      const { result } = await scratch.ask({ ...question, where });
      const values = new Map();
      for (const name of own) values.set(idOf(name), await valuesInWindow(scratch, name, question));
      truths.push({ rows: result.ok ? scratch.identities(result) : undefined, extent: { earliest, latest, values } });
    }
    known = { recipe, truths };
    return truths;
  } catch (cause) {
    throw new Error(
      `The table of right answers, keyed by ${comparison.order}, failed. ${/** @type {Error} */ (cause).message}`,
    );
  } finally {
    bench.engine.discard(scratch.session);
  }
}

/** @param {Scratch} scratch @param {Question} question @param {Truth} [truth] @returns {Promise<Answer>} */
async function answer(scratch, question, { rows: right, extent } = {}) {
  const { result, filters } = await scratch.ask(question, extent);
  const got = new Set(scratch.identities(result));
  const found = right?.filter((row) => got.has(row)).length ?? 0;
  return {
    result,
    sweeps: result.events?.some(({ kind }) => kind === "sweep") ?? false,
    filters,
    check: right && { missing: right.length - found, extra: (result.rows?.length ?? 0) - found },
  };
}

/** @param {Scratch} scratch @param {Truth[]} truths @returns {Promise<Findings>} */
async function findingsOf(scratch, truths) {
  const { comparison, design, session, warnings } = scratch;
  /** @type {Answer[]} */
  const answers = [];
  /** @param {boolean} everyday */
  async function askAll(everyday) {
    for (const [i, question] of comparison.questions.entries()) {
      if (question.everyday !== everyday || windowProblem(comparison, question)) continue;
      answers[i] = await answer(scratch, question, truths[i]);
      if (everyday && answers[i].result.ok) scratch.script.push(answers[i].result.command);
    }
  }
  await askAll(true);
  const signals = await scratch.measure("signals");
  const latencies = await scratch.measure("latency");
  await askAll(false);
  const plan = { rate: 1, keys: 1, nodes: 1 };
  // A table with no live rows has no growth to judge.
  const growth = await scratch.measure("projection", planOf({ ...comparison, plan }, design)).catch(() => {});
  return { session, script: scratch.script.join("\n"), warnings, answers, signals, latencies, bound: growth?.bound };
}

/** The design's cluster is left for the caller to discard, unless this fails.
 * @param {Bench} bench @param {Comparison} comparison @param {Design} design
 * @param {(change: Partial<Trial>) => void} [report] */
export async function examine(bench, comparison, design, report) {
  if (design.partition.length + design.bucket + design.shards < 2) throw new Error("Choose a partition key.");
  const scratch = new Scratch(bench, comparison, design);
  try {
    await scratch.fill(report);
    return await findingsOf(scratch, await findTruths(bench, comparison));
  } catch (error) {
    bench.engine.discard(scratch.session);
    throw error;
  }
}
