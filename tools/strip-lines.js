// Go keeps each function's name, file and line numbers for stack traces, even under -s -w. The page shows no trace: a
// panic is reported with its script, which fails the same way natively. The runtime reads a missing table as "?:0".
// The layouts are those of moduledata, pcHeader and _func in the runtime package of the Go release that go.js names.
import { rewriteFunctions } from "./wasm-bytes.js";
import { memoryOf, withMemory } from "./wasm-memory.js";

const [i64Const, i64ShiftRight] = [0x42, 0x88];
const magic = Buffer.from([0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8]);
const header = { functions: 8, names: 32, pcTables: 56, functionTable: 64 };
const moduleData = { buckets: 152, functionData: 320 };
const field = {
  name: 4,
  pcsp: 16,
  pcfile: 20,
  pcln: 24,
  npcdata: 28,
  cuOffset: 32,
  startLine: 36,
  nfuncdata: 43,
  pcdata: 44,
};
/** PCDATA_UnsafePoint is for preemption by signals, which WebAssembly lacks. InlTreeIndex and ArgLiveIndex are for traces. */
const unusedTables = [0, 2, 3];
/** FUNCDATA_InlTree, ArgInfo and ArgLiveInfo are for traces too. */
const unusedData = [3, 5, 6];
const noData = 0xffffffff;
const unknownLayout = "This Go release lays its tables out differently: update tools/strip-lines.js.";

/** The runtime knows its own goroutines by their package, and two functions of reflect by name. To report a method
 * call on a nil pointer, it needs a name in the form of a method's. @param {string} name */
function shortName(name) {
  if (name === "reflect.makeFuncStub" || name === "reflect.methodValueCall") return name;
  return name.startsWith("runtime.") ? "runtime.(*T).f" : "main.(*T).f";
}

/** Empties the tables of names and of files, which lie together. @param {Buffer} tables
 * @returns {(func: Buffer) => string} gives a function its short name, and returns its full one */
function clearNames(tables) {
  const original = Buffer.from(tables);
  tables.fill(0);
  const offsets = new Map();
  let free = 1;
  return (func) => {
    const from = func.readUInt32LE(field.name);
    const full = original.toString("utf8", from, original.indexOf(0, from));
    const name = shortName(full);
    if (!offsets.has(name)) {
      offsets.set(name, free);
      free += tables.write(name, free) + 1;
    }
    func.writeUInt32LE(offsets.get(name), field.name);
    return full;
  };
}

/** The length of a table of varint pairs, which ends at a later pair that starts with 0. @param {Buffer} bytes */
function tableLength(bytes) {
  let at = 0;
  do {
    while (bytes.readUInt8(at++) & 0x80);
    while (bytes.readUInt8(at++) & 0x80);
  } while (bytes[at] !== 0);
  return at + 1;
}

/** Each piece ends where the next one starts. @param {Buffer} data @param {Map<number, boolean>} needed by offset */
function clearUnneeded(data, needed) {
  const offsets = [...needed.keys()].sort((a, b) => a - b);
  for (const [i, offset] of offsets.entries()) if (!needed.get(offset)) data.fill(0, offset, offsets[i + 1] ?? offset);
}

/** The index from an address to its function has 16 buckets for each function, and WebAssembly reads only the first.
 * Side by side, those touch far fewer pages of memory at each start. @param {Buffer} buckets @param {number} functions */
function packBuckets(buckets, functions) {
  const [bucketBytes, perFunction] = [20, 16 * 20];
  for (let i = 0; i < functions; i++) if (buckets.readUInt32LE(i * perFunction) !== i) throw new Error(unknownLayout);
  buckets.fill(0, 0, (functions - 1) * perFunction + bucketBytes);
  for (let i = 0; i < functions; i++) buckets.writeUInt32LE(i, i * bucketBytes);
}

/** Makes the runtime divide an address by 2¹⁶ to find its bucket, in place of 2¹². It goes with packBuckets.
 * @param {Buffer} wasm @param {string[]} names */
const withPackedBuckets = (wasm, names) =>
  rewriteFunctions(wasm, (body, _, i) => {
    if (names[i] !== "runtime.findfunc") return body;
    const [before, after] = [12, 16].map((bits) => Buffer.from([i64Const, bits, i64ShiftRight]));
    const at = body.indexOf(before);
    if (at < 0 || at !== body.lastIndexOf(before)) throw new Error(unknownLayout);
    return Buffer.concat([body.subarray(0, at), after, body.subarray(at + after.length)]);
  });

/** It also gives the names that the functions had, in their order. @param {Buffer} wasm */
export function stripLineTables(wasm) {
  const memory = memoryOf(wasm);
  const start = memory.indexOf(magic);
  if (start < 0) throw new Error(unknownLayout);
  // The module's record starts with the addresses of the header and of the names.
  const addresses = BigUint64Array.from([0, memory.readUInt32LE(start + header.names)], (n) => BigInt(start + n));
  const record = memory.indexOf(Buffer.from(addresses.buffer));
  if (record < 0) throw new Error(unknownLayout);
  const pointedTo = (/** @type {number} */ at) => memory.subarray(memory.readUInt32LE(record + at));
  const image = memory.subarray(start);
  const functionTable = image.subarray(image.readUInt32LE(header.functionTable));
  const pcTables = image.subarray(image.readUInt32LE(header.pcTables), image.readUInt32LE(header.functionTable));
  const rename = clearNames(image.subarray(image.readUInt32LE(header.names), image.readUInt32LE(header.pcTables)));

  // Tables are shared between functions, so the ones still needed are copied out, in order of first use.
  const original = Buffer.from(pcTables);
  pcTables.fill(0);
  const moved = new Map([[0, 0]]);
  let free = 1;
  /** @param {Buffer} func @param {number} at */
  const keep = (func, at) => {
    const offset = func.readUInt32LE(at);
    if (!moved.has(offset)) {
      moved.set(offset, free);
      free += original.copy(pcTables, free, offset, offset + tableLength(original.subarray(offset)));
    }
    func.writeUInt32LE(moved.get(offset) ?? 0, at);
  };

  const functions = image.readUInt32LE(header.functions);
  /** @type {Map<number, boolean>} */
  const neededData = new Map();
  const names = [];
  for (let i = 0; i < functions; i++) {
    const func = functionTable.subarray(functionTable.readUInt32LE(8 * i + 4));
    for (const at of [field.pcfile, field.pcln, field.cuOffset, field.startLine]) func.writeUInt32LE(0, at);
    names.push(rename(func));
    keep(func, field.pcsp);
    for (let n = 0; n < func.readUInt32LE(field.npcdata); n++) {
      if (unusedTables.includes(n)) func.writeUInt32LE(0, field.pcdata + 4 * n);
      else keep(func, field.pcdata + 4 * n);
    }
    const funcdata = field.pcdata + 4 * func.readUInt32LE(field.npcdata);
    for (let n = 0; n < func[field.nfuncdata]; n++) {
      const [offset, isUsed] = [func.readUInt32LE(funcdata + 4 * n), !unusedData.includes(n)];
      if (offset !== noData) neededData.set(offset, neededData.get(offset) || isUsed);
      if (!isUsed) func.writeUInt32LE(noData, funcdata + 4 * n);
    }
  }
  clearUnneeded(pointedTo(moduleData.functionData), neededData);
  packBuckets(pointedTo(moduleData.buckets), functions);
  return { wasm: withMemory(withPackedBuckets(wasm, names), memory), names };
}
