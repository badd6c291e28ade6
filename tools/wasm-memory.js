// Reads and replaces a module's initial memory. Go's linker cuts it into 100,000 segments to leave out the zeros. Their
// addresses compress far worse than the zeros do, so this leaves out only long runs of zeros, which take time to unpack.
import { findSection, leb, paddedLeb, replaceSection } from "./wasm-bytes.js";

const dataSection = 11;
const [i32Const, end] = [0x41, 0x0b];
const longRun = Buffer.alloc(128);

/** The contents of a data section. @param {Buffer} memory */
function segmentsOf(memory) {
  const segments = [];
  for (let from = 0; ; ) {
    while (memory[from] === 0) from++;
    if (from === memory.length) return Buffer.concat([Buffer.from(leb(segments.length)), ...segments]);
    const run = memory.indexOf(longRun, from);
    const to = run < 0 ? memory.length : run;
    const heading = [0, i32Const, ...paddedLeb(from), end, ...leb(to - from)];
    segments.push(Buffer.concat([Buffer.from(heading), memory.subarray(from, to)]));
    from = to;
  }
}

/** @param {Buffer} wasm @param {Buffer} memory */
export const withMemory = (wasm, memory) => replaceSection(wasm, dataSection, () => segmentsOf(memory));

/** @param {Buffer} wasm */
export function memoryOf(wasm) {
  const section = findSection(wasm, dataSection);
  const segments = Array.from({ length: section.number() }, () => {
    if (!section.accept(0, i32Const)) throw new Error("The linker wrote an unexpected data segment.");
    const address = section.number();
    section.take(1);
    return { address, bytes: section.take(section.number()) };
  });
  const memory = Buffer.alloc(segments.reduce((top, { address, bytes }) => Math.max(top, address + bytes.length), 0));
  for (const { address, bytes } of segments) memory.set(bytes, address);
  return memory;
}
