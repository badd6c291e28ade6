// Runs in the browser: each database behind one interface, and the timed work.
import { cqlSchema, devices, fourShapes, inserts, newestThree, sqlSchema } from "./workload.js";

const transactionRows = 1000;

/**
 * @typedef {object} Database
 * @property {(statements: string[]) => Promise<unknown>} write
 * @property {(statements: string[]) => Promise<unknown[][]>} read Gives the last statement's rows.
 */

/** @param {string[]} statements @param {(sql: string) => unknown} exec */
async function inTransactions(statements, exec) {
  for (let i = 0; i < statements.length; i += transactionRows) {
    await exec(`BEGIN;\n${statements.slice(i, i + transactionRows).join("\n")}\nCOMMIT;`);
  }
}

/** @param {string} path */
const peer = (path) => new URL(`node_modules/${path}`, import.meta.url).href;

/** @type {Record<string, (factor: number) => Promise<Database>>} */
const openers = {
  async ringside(factor) {
    /** @param {string[]} statements */
    const run = async (statements) => {
      const results = await window.ringside.run(statements.join("\n"), { quiet: true });
      if (results.length !== 1 || !results[0]?.ok) throw new Error(JSON.stringify(results[0]));
      return results[0].rows ?? [];
    };
    await window.ringside.ready;
    await run([cqlSchema(factor)]);
    return { write: run, read: run };
  },
  async "sql.js"() {
    const script = Object.assign(document.createElement("script"), { src: peer("sql.js/dist/sql-wasm.js") });
    await new Promise((resolve) => document.head.appendChild(script).addEventListener("load", resolve));
    const sql = await Reflect.get(window, "initSqlJs")({ locateFile: () => peer("sql.js/dist/sql-wasm.wasm") });
    const db = new sql.Database();
    db.exec(sqlSchema);
    return {
      write: (statements) => inTransactions(statements, (text) => db.exec(text)),
      read: async (statements) => db.exec(statements.join("\n")).at(-1).values,
    };
  },
  async PGlite() {
    const { PGlite } = await import(peer("@electric-sql/pglite/dist/index.js"));
    const db = await PGlite.create();
    await db.exec(sqlSchema);
    return {
      write: (statements) => inTransactions(statements, (text) => db.exec(text)),
      read: async (statements) => (await db.exec(statements.join("\n"))).at(-1).rows.map(Object.values),
    };
  },
};

/** @template T @param {() => Promise<T>} work @returns {Promise<[number, T]>} */
async function timed(work) {
  const start = performance.now();
  const value = await work();
  return [performance.now() - start, value];
}

/** Times reads, and checks that they found the newest row. @param {Database} db @param {string[]} reads @param {number} newest */
async function timedReads(db, reads, newest) {
  const [ms, rows] = await timed(() => db.read(reads));
  if (rows.length !== 3 || Number(rows[0]?.[0]) !== newest) throw new Error(`Wrong rows: ${rows}`);
  return ms;
}

/** @param {string} name @param {number} factor */
const open = (name, factor) => /** @type {(typeof openers)[string]} */ (openers[name])(factor);

/** The time from the page's start to a new table's first result. @param {string} name */
export async function firstResult(name) {
  const db = await open(name, 1);
  await db.read(["SELECT count(*) FROM samples;"]);
  return performance.now();
}

/** @param {string} name @param {number} factor */
export async function loadAndRead(name, factor) {
  const db = await open(name, factor);
  const rows = inserts(100_000);
  const [load] = await timed(() => db.write(rows));
  return { load, read: await timedReads(db, newestThree(5000), rows.length - 1) };
}

/** Four shapes of statement in turn, which leave one row in each partition. @param {string} name */
export async function mix(name) {
  const db = await open(name, 1);
  const statements = fourShapes(100_000);
  const [ms] = await timed(() => db.write(statements));
  const left = Number((await db.read(["SELECT count(*) FROM samples;"]))[0]?.[0]);
  if (left !== devices) throw new Error(`${left} rows are left.`);
  return { mix: ms };
}

/** @param {number} rows */
export async function generate(rows) {
  const db = await open("ringside", 3);
  const [ms] = await timed(() => db.write([`sim generate samples rows=${rows}`]));
  return { ms };
}

/** 5,000 reads of one partition of so many rows, all flushed. @param {number} rows */
export async function readWidePartition(rows) {
  const db = await open("ringside", 1);
  const batch = Math.min(rows, 100_000);
  for (let first = 0; first < rows; first += batch) await db.write(inserts(batch, 1, first));
  await db.write(["nodetool flush"]);
  const reads = newestThree(5000, 1);
  // The first pass warms up the browser's compiler, which the larger load has done already.
  await db.read(reads);
  return { ms: await timedReads(db, reads, rows - 1) };
}

/** From a click on a page at rest until the frame that shows another step. @param {string} label */
async function timedClick(label) {
  await new Promise((resolve) => setTimeout(resolve, 2500));
  const slider = /** @type {HTMLInputElement} */ (document.querySelector("[aria-label=Step]"));
  const from = slider.value;
  const [ms] = await timed(async () => {
    /** @type {HTMLElement} */ (document.querySelector(`button[aria-label=${label}]`)).click();
    while (slider.value === from) await new Promise(requestAnimationFrame);
  });
  return ms;
}

/** Undo and redo over 100,000 rows at RF 3, with every view open, and the longest that the page's thread is held by
 * them, by a script of that many statements with every result, or by a result of that many rows. */
export async function travel() {
  const db = await open("ringside", 3);
  const buttons = [...document.querySelectorAll("button")];
  buttons.find(({ textContent }) => textContent === "Show all instruments")?.click();
  const script = inserts(100_000).join("\n");
  await new Promise((resolve) => setTimeout(resolve));
  // Browsers report only tasks of over 50 ms.
  let blocked = 50;
  new PerformanceObserver((tasks) => {
    blocked = Math.max(blocked, ...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
  await window.ringside.run(script);
  await window.ringside.run("SELECT * FROM samples;");
  await db.write(inserts(1, 1, 100_000));
  const [undo, undoRead, undoLoad] = [await timedClick("Undo"), await timedClick("Undo"), await timedClick("Undo")];
  const redoLoad = await timedClick("Redo");
  return { undo, undoRead, undoLoad, redoLoad, slowest: Math.max(undo, undoRead, undoLoad, redoLoad), blocked };
}
