// The engine is compiled without write barriers, which is safe only while it stops for each collection.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { rewrite } from "../../tools/build-engine.js";
import { started } from "../../tools/wasm-start.js";
import { call } from "../worker/call.js";
import { connect } from "../worker/program.js";

test("no collection misses an object that is in use", async () => {
  // Go then marks everything twice, and ends the program if the second time finds more.
  const wasm = await started(rewrite(readFileSync("dist/engine.wasm")).wasm, ["GODEBUG=gccheckmark=1", "GOGC=2"]);
  await connect(await WebAssembly.compile(wasm), "engine");
  call(
    { op: "start", quiet: true },
    `CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
    CREATE TABLE ks.t (k int, c int, v text, PRIMARY KEY (k, c));
    sim generate ks.t rows=2000
    sim traffic ks.t for=2s
    nodetool flush
    SELECT * FROM ks.t LIMIT 3;`,
  );
  const [{ rows, error }] = call({ op: "step", sliceMs: 1e6 }).results;
  assert.equal(rows?.length, 3, error?.message);
});
