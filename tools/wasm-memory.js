// Go's linker cuts a module's initial memory into 100,000 segments to leave out the zeros. Their addresses compress
// far worse than the zeros do, so this joins them again. It leaves out only long runs of zeros, which take time to unpack.
import { leb, paddedLeb, replaceSection } from "./wasm-bytes.js";

const dataSection = 11;
const [i32Const, end] = [0x41, 0x0b];
const longRun = Buffer.alloc(256);

/** The segments that hold everything but the long runs of zeros. @param {Buffer} memory @param {number} address */
function segmentsOf(memory, address) {
  const segments = [];
  for (let from = 0; from < memory.length; ) {
    const run = memory.indexOf(longRun, from);
    const to = run < 0 ? memory.length : run;
    const heading = [0, i32Const, ...paddedLeb(address + from), end, ...leb(to - from)];
    segments.push(Buffer.concat([Buffer.from(heading), memory.subarray(from, to)]));
    for (from = to; memory[from] === 0; ) from++;
  }
  return segments;
}

/** @param {Buffer} wasm @param {(memory: Buffer, address: number) => void} edit may change the joined memory in place */
export const joinMemory = (wasm, edit) =>
  replaceSection(wasm, dataSection, (section) => {
    const segments = Array.from({ length: section.number() }, () => {
      if (!section.accept(0, i32Const)) throw new Error("The linker wrote an unexpected data segment.");
      const address = section.number();
      section.take(1);
      return { address, bytes: section.take(section.number()) };
    });
    const start = segments.reduce((lowest, { address }) => Math.min(lowest, address), Infinity);
    const stop = segments.reduce((highest, { address, bytes }) => Math.max(highest, address + bytes.length), 0);
    const memory = Buffer.alloc(stop - start);
    for (const { address, bytes } of segments) memory.set(bytes, address - start);
    edit(memory, start);
    const joined = segmentsOf(memory, start);
    return Buffer.concat([Buffer.from(leb(joined.length)), ...joined]);
  });
