// Measures Ringside beside sql.js and PGlite in one headless Chromium, and prints medians. `make bench` runs it.
// ONLY=start, statements, history, large or frames measures one group of rows.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";
import { startServer } from "../tools/site-server.js";
import { reopen } from "./history.js";
import { measureStarts } from "./start.js";

const rounds = Number(process.env.ROUNDS ?? 5);
const fewerRounds = Math.ceil(rounds / 2);

/** @param {string} group */
const wants = (group) => (process.env.ONLY ?? group) === group;

const root = mkdtempSync(join(tmpdir(), "ringside-bench-"));
cpSync("dist/site", root, { recursive: true });
cpSync("bench", join(root, "bench"), { recursive: true });
writeFileSync(join(root, "bench/index.html"), "<!doctype html><title>Peers</title>");
const server = await startServer("dist/ringside", ["serve", "--addr", "127.0.0.1:0", "--dir", root]);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});

/** @type {Map<string, number[]>} */
const samples = new Map();

/** @param {import("playwright-core").Page} page @param {string} file @param {string} work
 * @param {(string | number)[]} args @returns {Promise<Record<string, number>>} */
const callIn = (page, file, work, args = []) =>
  page.evaluate(async ({ url, work, args }) => (await import(url))[work](...args), {
    url: `${server.address}bench/${file}`,
    work,
    args,
  });

/** @param {string} label @param {Record<string, number>} figures */
function keep(label, figures) {
  for (const [name, value] of Object.entries(figures)) {
    samples.set(`${label} ${name}`, [...(samples.get(`${label} ${name}`) ?? []), value]);
  }
  console.error(label, figures);
}

/** Opens a page with nothing cached, and files each figure that is taken in it.
 * @param {string} label @param {string} path
 * @param {(page: import("playwright-core").Page) => Promise<Record<string, number>>} take */
async function inNewPage(label, path, take) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 650 } });
  const page = await context.newPage();
  await page.goto(server.address + path);
  keep(label, await take(page));
  await context.close();
  // The closed page's process takes a moment to end, and would slow the next one's start.
  await setTimeout(1000);
}

/** Runs one function of databases.js. @param {string} label @param {string} work @param {(string | number)[]} args */
function measure(label, work, ...args) {
  const isPeer = args[0] === "sql.js" || args[0] === "PGlite";
  return inNewPage(label, isPeer ? "bench/" : "#/sandbox", async (page) => {
    const figures = await callIn(page, "databases.js", work, args);
    // WebAssembly memory never shrinks, so its size now is its peak.
    if (!isPeer) figures.megabytes = Number(await page.workers()[0]?.evaluate("engineMemory.buffer.byteLength / 1e6"));
    return figures;
  });
}

/** Runs one function of frames.js, with the page's thread slowed four times.
 * @param {string} label @param {string} path @param {string} work */
const measureFrames = (label, path, work) =>
  inNewPage(label, path, async (page) => {
    const devTools = await page.context().newCDPSession(page);
    await devTools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
    return callIn(page, "frames.js", work);
  });

/** @param {string} name */
function median(name) {
  const sorted = (samples.get(name) ?? []).toSorted((a, b) => a - b);
  return sorted[sorted.length >> 1] ?? Number.NaN;
}

/** @param {string} work @param {string} ours @param {[string, string][]} others @param {string} [note] */
function row(work, ours, others, note = "") {
  const ms = (/** @type {string} */ name) => `${Math.round(median(name)).toLocaleString("en")} ms`;
  const against = others.map(([label, name]) => `${(median(ours) / median(name)).toFixed(2)}× ${label} (${ms(name)})`);
  console.log(`| ${work} | ${ms(ours)}${note} | ${against.join(", ")} |`);
}

/** @param {string} figure @returns {[string, string][]} */
const peers = (figure) => ["sql.js", "PGlite"].map((name) => [name, `${name} ${figure}`]);

async function measureStatements() {
  // The databases take turns, so that a noisy spell falls on all of them.
  for (let round = 0; round < rounds; round++) {
    await measure("RF1", "loadAndRead", "ringside", 1);
    await measure("sql.js", "loadAndRead", "sql.js");
    await measure("RF3", "loadAndRead", "ringside", 3);
    await measure("RF1", "mix", "ringside");
    await measure("sql.js", "mix", "sql.js");
    if (round < fewerRounds) await measure("PGlite", "loadAndRead", "PGlite");
  }
}

/** @param {number} steps @param {number} times */
async function measureHistory(steps, times) {
  for (let round = 0; round < times; round++) {
    for (const form of /** @type {const} */ (["steps", "script"])) {
      await inNewPage(`${steps} ${form}`, "#/sandbox", (page) => reopen(page, steps, form));
    }
  }
}

async function measureLargeTables() {
  await measure("generate small", "generate", 100_000);
  await measure("generate large", "generate", 1_000_000);
  await measure("travel", "travel");
  await measure("narrow", "readWidePartition", 1000);
  await measure("wide", "readWidePartition", 1_000_000);
}

function startRows() {
  row("Lesson 1 with its picture and its button", "start lesson", [["sql.js's first result", "start sql.js cold"]]);
  row("From opening the page to the first result", "start ringside cold", [
    ["sql.js", "start sql.js cold"],
    ["PGlite", "start PGlite cold"],
  ]);
  row("The same on a second visit", "start ringside again", [
    ["sql.js's second visit", "start sql.js again"],
    ["its first", "start sql.js cold"],
  ]);
}

function statementRows() {
  row("100,000 INSERTs at RF 1", "RF1 load", peers("load"));
  row("The same at RF 3", "RF3 load", peers("load"));
  row("100,000 statements of four shapes in turn", "RF1 mix", [["sql.js", "sql.js mix"]]);
  row("5,000 newest-three reads", "RF1 read", peers("read"));
}

/** @param {number} steps */
function historyRows(steps) {
  const history = `a history of ${steps.toLocaleString("en")} steps`;
  row(`Reloading a page with ${history}`, `${steps} steps reload`, [["one script", `${steps} script reload`]]);
  row(`Opening a file with ${history}`, `${steps} steps file`, [["one script", `${steps} script file`]]);
}

function largeRows() {
  row("The slowest undo or redo with 100,000 rows", "travel slowest", []);
  row("The page's longest task during those, the load and a 100,000-row result", "travel blocked", []);
  const memory = `, ${Math.round(median("generate large megabytes"))} MB of memory`;
  row("1,000,000 generated rows at RF 3", "generate large ms", [["100,000 rows", "generate small ms"]], memory);
  row("5,000 newest-three reads in a 1,000,000-row partition", "wide ms", [["a 1,000-row one", "narrow ms"]]);
}

/** @param {string} label */
const smoothShare = (label) => `${(Math.floor(median(`${label} smooth`) * 10) / 10).toFixed(1)}%`;

try {
  for (let round = 0; wants("start") && round < rounds; round++) {
    keep("start", await measureStarts(browser, server.address));
  }
  if (wants("statements")) await measureStatements();
  if (wants("history")) {
    await measureHistory(3000, fewerRounds);
    await measureHistory(30_000, 1);
  }
  if (wants("large")) await measureLargeTables();
  if (wants("frames")) {
    await measureFrames("lesson", "#/lesson/atlasmart/1", "playLesson");
    await measureFrames("large table", "#/sandbox", "playOnLargeTable");
  }
  console.log(`Chromium ${browser.version()} on ${cpus().length} × ${cpus()[0]?.model}\n`);
  console.log("| Work | Ringside | Against |\n|---|---|---|");
  if (wants("start")) startRows();
  if (wants("statements")) statementRows();
  if (wants("history")) [3000, 30_000].forEach(historyRows);
  if (wants("large")) largeRows();
  const shares = `${smoothShare("lesson")} in lesson 1, ${smoothShare("large table")} with 100,000 rows`;
  if (wants("frames"))
    console.log(`| The stage's frames under 33 ms, with the processor slowed four times | ${shares} | |`);
} finally {
  await browser.close();
  server.stop();
  rmSync(root, { recursive: true });
}
