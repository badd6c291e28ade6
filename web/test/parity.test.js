// Saved work and marking rely on a script giving the same results natively and in WebAssembly.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { open } from "./browser.js";

const prelude = "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};\nUSE ks;";
// Byte counts and the SSTables that compactions chose would show a difference that no query happened to.
const epilogue = "\nnodetool tablestats\nnodetool compactionhistory\nnodetool status\n";

const texts = (directory, extension) =>
  readdirSync(directory, { recursive: true })
    .filter((name) => name.endsWith(extension))
    .map((name) => [name, readFileSync(join(directory, name), "utf8")]);

function caseScript(text) {
  const commands = text.split("\n").filter((line, i) => i > 0 && !/^(->|=>|!!|#|\s*$)/.test(line));
  const reset = commands[0].startsWith("sim reset") ? commands.shift() : "sim reset";
  return [reset, prelude, ...commands].join("\n");
}

const scripts = [
  ...texts("engine/testdata/cases", ".cqltest").map(([name, text]) => {
    return [name, text.split(/^=== /m).slice(1).map(caseScript).join(epilogue)];
  }),
  // That lesson imports a file of its own, which only the course gives to an engine.
  ...texts("lessons", ".md")
    .filter(([name]) => name !== "testdata/material.md")
    .map(([name, text]) => {
      const blocks = [...text.matchAll(/^```(?:cql|setup)\b.*\n([\s\S]*?)^```/gm)];
      return [name, ["sim reset", ...blocks.map((block) => block[1])].join("\n")];
    }),
];

const comparable = ({ ok, command, columns, rows, text, warnings, stats, error }) => {
  return { ok, command, columns, rows, text, warnings, stats, error };
};

test("every case and lesson gives the same results in the browser as natively", async (t) => {
  const screen = await open(t, "#/sandbox");
  assert.ok(scripts.length > 20);
  // COPY TO writes files.
  const cwd = mkdtempSync(join(tmpdir(), "ringside-parity-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  for (const [name, script] of scripts) {
    const input = script + epilogue;
    const native = spawnSync(resolve("dist/ringside"), ["run", "--json", "--keep-going", "-"], {
      cwd,
      input,
      encoding: "utf8",
      maxBuffer: 1 << 28,
    });
    const expected = native.stdout.trimEnd().split("\n").map(JSON.parse);
    // The page gives a race as one result, and --json prints a line for each of its commands.
    const actual = (await screen.run(input)).flatMap((result) => result.race ?? [result]);
    assert.deepEqual(actual.map(comparable), expected.map(comparable), name);
  }
});
