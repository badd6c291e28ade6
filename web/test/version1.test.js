// Commands that the first release saved keep their meaning, wherever they were saved.
import "fake-indexeddb/auto";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openDB } from "idb";
import { format as comparisonFormat } from "../pages/lab/format.js";
import { progressFormat } from "../session/course/formats.js";
import { digest } from "../session/saved/digest.js";
import { packScenario, unpackScenario } from "../session/saved/scenario.js";
import { load, newWork, save } from "../session/saved/store.js";
import { upgrade } from "../session/saved/version1.js";
import { emptyTimeline, extend } from "../session/timeline.js";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const [plain, full] = ["nodetool repair", "nodetool repair --full"];
const scriptsOf = ({ timeline }) => timeline.steps.map(({ script }) => script);

test("the page upgrades each command as the engine does", () => {
  for (const { saved, upgraded = saved } of read("engine/version1/testdata/commands.json")) {
    assert.equal(upgrade(saved), upgraded);
    assert.equal(upgrade(upgraded), upgraded);
  }
});

test("a scenario of version 1 is upgraded with the scripts that it ran, and a new one is not", async () => {
  const hash = await digest(new Blob([plain]));
  const steps = [{ script: plain }, { script: "SOURCE 'mend.cql'", files: { "mend.cql": hash } }];
  const body = { format: "ringside-scenario", version: 1, steps, data: { [hash]: btoa(plain) } };
  const old = await unpackScenario(new Blob([JSON.stringify(body)]));
  const timeline = extend(old.timeline, { script: plain });
  for (const as of ["file", "link"]) {
    const again = await unpackScenario(await packScenario({ timeline, files: [] }, as));
    assert.deepEqual(scriptsOf(again), [full, "SOURCE 'mend.cql'", plain]);
    assert.equal(await again.timeline.steps[1].files[0].blob.text(), full);
  }
});

test("autosaved work can hold steps of both releases", async () => {
  const work = newWork();
  const timeline = extend(extend(emptyTimeline, { script: "replaced" }), { script: plain });
  await save(work, "sandbox", timeline, []);
  const database = await openDB("ringside");
  await database.put("steps", { script: plain, source: `${plain}\nsim heal`, after: 0, files: [] }, [work.id, 0]);
  const contents = await load(work.id);
  assert.deepEqual(scriptsOf(contents), [full, plain]);
  assert.equal(contents.timeline.steps[0].source, `${full}\nsim heal`);
});

test("answers in progress of version 1 are upgraded", () => {
  const body = read("web/test/fixtures/progress-v1.json");
  body.attempts = [{ ...body.attempts[0], scripts: [plain], solution: [plain] }];
  const answers = (document) => progressFormat.read(document).attempts.flatMap((a) => [...a.scripts, ...a.solution]);
  assert.deepEqual(answers(body), [full, full]);
  assert.deepEqual(answers({ ...body, version: 2, steps: [], guesses: [] }), [plain, plain]);
});

test("a comparison of version 1 has its commands and compaction options upgraded", () => {
  const body = read("web/test/fixtures/v1.ringside-lab.json");
  const tuning = "'min_threshold': 2, 'scaling_parameters': 'T3'";
  body.commands = plain;
  Object.assign(body.designs[0], { commands: plain, compaction: "Unified", tuning });
  Object.assign(body.designs[1], { compaction: "Size-tiered", tuning });
  const { commands, designs } = comparisonFormat.read(body);
  assert.deepEqual(
    [commands, designs[0].commands, designs[0].tuning, designs[1].tuning],
    [full, full, "'scaling_parameters': 'T3'", tuning],
  );
  assert.equal(comparisonFormat.read({ ...body, version: 2 }).commands, plain);
});
