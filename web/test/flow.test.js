// The build steps that rewrite Go's jumps and calls. They need no browser: parity.test.js checks the whole engine.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join as joinPath } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { link, rewrite } from "../../tools/build-engine.js";
import { leb, rewriteFunctions } from "../../tools/wasm-bytes.js";
import { join, takeApart } from "../../tools/wasm-flow.js";
import { assemble } from "../../tools/wasm-text.js";
import { connect } from "../worker/program.js";

const hex = (text) => [...Buffer.from(text.replaceAll(" ", ""), "hex")];
const sized = (bytes) => [...leb(bytes.length), ...bytes];

/** A function as Go lays it out. Each part adds its number to a sum, and jumps if the sum has one of its mask's bits.
 * Each has two values of local 0. */
function moduleOf(parts) {
  const last = parts.length - 1;
  const code = parts.flatMap(({ mask, target }, i) => [
    ...hex("0b"),
    // The bytes of this float spell a jump, and must stay as they are.
    ...hex("44 410121000c000000 bd a7 2001 411f 6c 6a"),
    ...[0x41, i, 0x6a],
    ...hex("2101"),
    // Local 2 counts the parts that have run, so that every loop ends.
    ...hex("2002 4101 6a 2202 4132 48 2001 4107 76"),
    ...[0x41, mask, ...hex("71 4100 47 71 0440")],
    ...[0x41, target % (2 * parts.length), 0x21, 0, 0x0c, last - i + 1, 0x0b],
  ]);
  const table = [...hex("2000 0e"), 2 * last + 1, ...parts.flatMap((_, i) => [i, i])];
  const body = [...hex("01027f 2300 2101 0340"), ...hex("0240".repeat(parts.length)), ...table, ...code];
  const heading = hex("0061736d01000000 0106016001 7f017f 03020100 0606017f0141000b 07050101660000");
  return Buffer.from([...heading, 10, ...sized([1, ...sized([...body, ...hex("2001 0f 0b 00 0b")])])]);
}

const joined = (wasm, entries) =>
  rewriteFunctions(wasm, (body, code) =>
    Buffer.concat([body.subarray(0, code.at), assemble(join(takeApart(code), entries))]),
  );

const functionOf = (wasm) => new WebAssembly.Instance(new WebAssembly.Module(wasm)).exports.f;

test("a function takes the same path from every entry", () => {
  const part = fc.record({ mask: fc.nat(7), target: fc.nat(40), isEntry: fc.boolean() });
  const property = fc.property(fc.array(part, { minLength: 1, maxLength: 14, size: "max" }), (parts) => {
    const wasm = moduleOf(parts);
    const entries = [...parts.keys()].filter((i) => i === 0 || parts[i].isEntry);
    const [before, after] = [wasm, joined(wasm, entries)].map(functionOf);
    for (const pc of entries.flatMap((entry) => [2 * entry, 2 * entry + 1])) assert.equal(after(pc), before(pc));
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 500) });
});

test("a loop has a table only if it is entered in the middle", () => {
  const wasm = moduleOf([2, 4, 2, 6].map((target) => ({ mask: 1, target })));
  const tables = (entries) => joined(wasm, entries).toString("hex").split("03400b").length - 1;
  assert.equal(tables([0]), 0);
  assert.equal(tables([0, 1]), 1);
  assert.equal(tables([0, 2]), 2);
});

test("a rewritten program stops, resumes, moves its stacks and recovers from panics", async (t) => {
  const folder = mkdtempSync(joinPath(tmpdir(), "ringside-control-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const { wasm } = rewrite(link("./web/test/fixtures/control", joinPath(folder, "control.wasm")));
  const none = () => {};
  const calls = { args_sizes_get: none, environ_sizes_get: none, random_get: none };
  (await connect(await WebAssembly.compile(wasm), "engine", calls))._initialize();
  assert.deepEqual(new TextDecoder().decode(globalThis.ringsideCall()).trim().split("\n"), [
    "3003",
    "6003",
    "9003",
    "stopped",
    "runtime error: invalid memory address or nil pointer dereference",
    "runtime error: index out of range [2] with length 2",
    "runtime error: integer divide by zero",
    "second",
    "500",
  ]);
});
