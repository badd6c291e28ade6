// Runs the start of the Go program, and stores the resulting memory in the module. A browser then neither compiles nor
// runs the code that sets up the runtime, the packages and their tables.
import { connect } from "../web/worker/program.js";
import { rehearsal } from "../web/worker/rehearsal.js";
import { leb, paddedLeb, replaceSection, rewriteFunctions } from "./wasm-bytes.js";
import { withMemory } from "./wasm-memory.js";

const [memorySection, globalSection, exportSection] = [5, 6, 7];
const [globalKind, i32, i32Const, i64Const, end] = [3, 0x7f, 0x41, 0x42, 0x0b];
const pageBytes = 1 << 16;
/** Go would grow its memory in small steps, and each step is slow. A page that is not used takes no real memory. */
const heapBytes = 128 << 20;

/** Go keeps its registers in this many globals. */
const registers = 8;

/** @param {Buffer} wasm */
const exportRegisters = (wasm) =>
  replaceSection(wasm, exportSection, (section) => {
    const count = section.number();
    const added = Array.from({ length: registers }, (_, i) => [1, ...Buffer.from(`${i}`), globalKind, i]);
    return Buffer.concat([Buffer.from([count + registers, ...added.flat()]), section.bytes.subarray(section.at)]);
  });

/** @param {Buffer} wasm @param {(index: number) => number} read */
const withRegisters = (wasm, read) =>
  replaceSection(wasm, globalSection, (section) => {
    if (section.number() !== registers) throw new Error("This Go release has other globals.");
    const globals = Array.from({ length: registers }, (_, i) => {
      const [type, mutable] = section.take(5);
      return [type, mutable, type === i32 ? i32Const : i64Const, ...paddedLeb(read(i)), end];
    });
    return Buffer.from([registers, ...globals.flat()]);
  });

/** @param {Buffer} wasm @param {string[]} [environment] for Go's runtime, such as "GOGC=50" */
export async function started(wasm, environment = []) {
  const variables = Buffer.from(environment.map((variable) => `${variable}\0`).join(""));
  const memory = () => Buffer.from(exports.memory.buffer);
  let nanoseconds = 0n;
  // A clock that only counts, and no randomness, make every build give the same file.
  const exports = await connect(await WebAssembly.compile(new Uint8Array(exportRegisters(wasm))), "engine", {
    clock_time_get: (_clock, _precision, to) => void memory().writeBigUInt64LE(++nanoseconds, to),
    random_get: (to, length) => void memory().fill("ringside", to, to + length),
    args_sizes_get() {},
    environ_sizes_get(count, bytes) {
      memory().writeUInt32LE(environment.length, count);
      memory().writeUInt32LE(variables.length, bytes);
    },
    environ_get(list, to) {
      variables.copy(memory(), to);
      for (const [i, variable] of environment.entries())
        memory().writeUInt32LE(to + variables.indexOf(variable), list + 4 * i);
    },
  });
  exports.memory.grow(heapBytes / pageBytes);
  exports._initialize();
  Array.from(rehearsal());
  exports.settle();
  const limits = Buffer.from([1, 0, ...leb(memory().length / pageBytes)]);
  const sized = replaceSection(wasm, memorySection, () => limits);
  return withMemory(
    withRegisters(sized, (i) => Number(Reflect.get(exports, i).value)),
    memory(),
  );
}

const initializer = /(^|\/)\w+\.(map\.)?init(\.\d+)?$/;
const [noLocals, unreachable] = [0, 0x00];

/** Empties the functions that start each package. @param {Buffer} wasm @param {string[]} names of all functions */
export const withoutInitializers = (wasm, names) =>
  rewriteFunctions(wasm, (body, _, i) =>
    initializer.test(names[i]) ? Buffer.from([noLocals, unreachable, end]) : body,
  );
