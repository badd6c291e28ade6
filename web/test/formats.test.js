// The readers of scenario files and links, which need no browser.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { lessonLinkFormat } from "../session/course/formats.js";
import { packScenario, unpackScenario } from "../session/saved/scenario.js";
import { fromLink, limits, Refusal, toLink } from "../session/share/envelope.js";
import { branchesOf, emptyTimeline, extend, lineTo, moveTo, scriptsOf } from "../session/timeline.js";

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 300) });

const file = readFileSync("web/test/fixtures/scenario-v1.ringside.json");
const link = readFileSync("web/test/fixtures/scenario-v1.link", "utf8").trim();
const edited = (change) => new Blob([JSON.stringify({ ...JSON.parse(file), ...change })]);
const linkTo = (text) => deflateSync(text).toString("base64url");
const scripts = ({ timeline }) => lineTo(timeline.steps, timeline.at).map((n) => timeline.steps[n - 1].script);

test("the version 1 file and link hold the same step, and only the file has the branch", async () => {
  const [fromFile, linked] = [await unpackScenario(new Blob(["\uFEFF", file])), await unpackScenario(link)];
  assert.deepEqual(scripts(linked), scripts(fromFile));
  assert.match(scripts(fromFile).at(-1), /Zoë/);
  assert.deepEqual(branchesOf(fromFile.timeline), [{ tip: 10, from: 9, length: 1 }]);
  assert.deepEqual(branchesOf(linked.timeline), []);
  assert.equal(await linked.timeline.steps[8].files[0].blob.text(), "ada,1,imported\n");
});

test("each kind of damage is named", async () => {
  const [hash] = Object.keys(JSON.parse(file).data);
  for (const [source, message] of [
    [new Blob([]), /not JSON/],
    [new Blob([file.subarray(0, 500)]), /damaged.*not JSON/],
    [new Blob([Buffer.from(String(file), "latin1")]), /not UTF-8/],
    [new Blob(["null"]), /not a Ringside scenario/],
    [edited({ format: "ringside-comparison" }), /is a Ringside comparison, and not a scenario/],
    [edited({ version: 3, steps: "anything" }), /newer Ringside.*version 3/],
    [edited({ version: "1" }), /version is not a whole number/],
    [edited({ at: 10 }), /"at" is not/],
    [edited({ steps: [{ script: "USE a;", after: 1 }] }), /step 1 does not come after an earlier step/],
    [edited({ steps: Array(1_000_001).fill(0) }), /more than the 1000000 steps/],
    [edited({ data: {} }), /step 9 needs the file notes.csv/],
    [edited({ data: { [hash]: "AAAA" } }), /does not match its hash/],
    [{ size: limits.fileBytes + 1 }, /at most 256 MiB/],
    ["", /link is damaged/],
    [link.slice(0, -3), /link is damaged/],
    ["A".repeat(limits.linkCharacters + 1), /link is too long/],
    [linkTo(" ".repeat(limits.unpackedLinkBytes + 1)), /unpacks to more than 4 MiB/],
    [linkTo('{"format":"ringside-scenario","version":7}'), /link was made by a newer Ringside/],
  ]) {
    await assert.rejects(
      unpackScenario(source),
      (error) => error instanceof Refusal && message.test(error.message),
      String(message),
    );
  }
});

/** Whatever a reader accepts, the page must be able to list and write again. */
async function refusedOrUsable(source) {
  const scenario = await unpackScenario(source).catch((error) => assert.ok(error instanceof Refusal, error.stack));
  if (!scenario) return;
  scriptsOf(scenario.timeline);
  branchesOf(scenario.timeline);
  assert.deepEqual(scripts(await unpackScenario(await packScenario(scenario, "file"))), scripts(scenario));
  return scenario;
}

test("fuzz: any value in any place is refused or usable", () => {
  const value = fc.oneof(
    fc.jsonValue(),
    fc.integer({ min: -2, max: 20 }),
    fc.constantFrom(undefined, { toString: 1 }, [[]]),
  );
  return fc.assert(
    fc.asyncProperty(fc.array(fc.nat(), { minLength: 1, maxLength: 4 }), value, async (path, value) => {
      const body = JSON.parse(file);
      let [holder, key] = [{ body }, "body"];
      for (const choice of path) {
        if (typeof holder[key] !== "object") break;
        holder = holder[key];
        key = Object.keys(holder)[choice % Object.keys(holder).length];
      }
      holder[key] = value;
      await refusedOrUsable(new Blob([JSON.stringify(body)]));
    }),
  );
});

test("fuzz: a mangled file is refused or usable, and a mangled link is never misread", async () => {
  const original = scripts(await unpackScenario(link));
  const mangle = (text, at, cut, put) => text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut);
  await fc.assert(
    fc.asyncProperty(fc.nat(), fc.nat(6), fc.string({ maxLength: 4 }), async (...damage) => {
      await refusedOrUsable(new Blob([mangle(String(file), ...damage)]));
      const scenario = await refusedOrUsable(mangle(link, ...damage));
      if (scenario) assert.deepEqual(scripts(scenario), original);
    }),
  );
});

test("any history survives a file, and no step is ever out of reach", () => {
  const move = fc.oneof(
    fc.nat(),
    fc.constantFrom("USE a;", "USE b;"),
    fc.string({ unit: "binary" }).map((text) => `'${text}`),
  );
  return fc.assert(
    fc.asyncProperty(fc.array(move, { maxLength: 30 }), async (moves) => {
      const timeline = moves.reduce(
        (now, move) =>
          typeof move === "string" ? extend(now, { script: move }) : moveTo(now, move % (now.steps.length + 1)),
        emptyTimeline,
      );
      const tips = [timeline.tip, ...branchesOf(timeline).map(({ tip }) => tip)];
      assert.equal(new Set(tips.flatMap((tip) => lineTo(timeline.steps, tip))).size, timeline.steps.length);
      const [again, linked] = await Promise.all(
        ["file", "link"].map(async (as) => unpackScenario(await packScenario({ timeline, files: [] }, as))),
      );
      const shape = ({ steps, at, tip }) => [at, tip, steps.map(({ script, after }) => [script, after])];
      assert.deepEqual(shape(again.timeline), shape(timeline));
      assert.deepEqual(scripts(linked), scripts({ timeline }));
    }),
  );
});

test("every built-in lesson fits in a link", async () => {
  for (const name of readdirSync("lessons").filter((name) => /^\d.*\.md$/.test(name))) {
    const source = readFileSync(`lessons/${name}`, "utf8");
    const link = await toLink(lessonLinkFormat, { source });
    assert.ok(link, name);
    assert.equal(await fromLink(lessonLinkFormat, link), source);
  }
});
