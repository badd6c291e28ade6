// Reads the parts of a WebAssembly module.

const headerBytes = 8;
const codeSection = 10;

/** A LEB128 number padded to five bytes, in which form signed and unsigned agree. @param {number} n */
export const paddedLeb = (n) => [0, 7, 14, 21, 28].map((shift) => ((n >>> shift) & 0x7f) | (shift < 28 ? 0x80 : 0));

/** An unsigned LEB128 number. @param {number} n @returns {number[]} */
export const leb = (n) => (n < 0x80 ? [n] : [(n & 0x7f) | 0x80, ...leb(n >>> 7)]);

export class Reader {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  byte() {
    return this.bytes.readUInt8(this.at++);
  }

  /** Passes a LEB128 number of any size. The value is right if it is from 0 to 2³¹ − 1. */
  number() {
    let n = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.byte();
      n |= (byte & 0x7f) << shift;
      if (byte < 0x80) return n;
    }
  }

  /** @param {number} length */
  take(length) {
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  /** Passes these bytes if they come next. @param {number[]} expected */
  accept(...expected) {
    const found = expected.every((byte, i) => this.bytes[this.at + i] === byte);
    if (found) this.at += expected.length;
    return found;
  }
}

/** A reader at the length of a section. @param {Buffer} wasm @param {number} id */
function seekSection(wasm, id) {
  const module = new Reader(wasm);
  module.take(headerBytes);
  while (module.byte() !== id) module.take(module.number());
  return module;
}

/** @param {Buffer} wasm @param {number} id */
export function findSection(wasm, id) {
  const module = seekSection(wasm, id);
  return new Reader(module.take(module.number()));
}

/** @param {Buffer} wasm @param {number} id @param {(section: Reader) => Buffer} rewrite gives the new contents */
export function replaceSection(wasm, id, rewrite) {
  const module = seekSection(wasm, id);
  const before = wasm.subarray(0, module.at);
  const contents = rewrite(new Reader(module.take(module.number())));
  return Buffer.concat([before, Buffer.from(paddedLeb(contents.length)), contents, wasm.subarray(module.at)]);
}

/** @param {Buffer} wasm
 * @param {(body: Buffer, code: Reader, index: number) => Buffer} rewrite gets each function, and a reader at its first
 * instruction */
export const rewriteFunctions = (wasm, rewrite) =>
  replaceSection(wasm, codeSection, (section) => {
    const bodies = Array.from({ length: section.number() }, (_, index) => {
      const code = new Reader(section.take(section.number()));
      // Each declaration of locals is a count and a type.
      for (let numbers = 2 * code.number(); numbers > 0; numbers--) code.number();
      return rewrite(code.bytes, code, index);
    });
    const sized = bodies.flatMap((body) => [Buffer.from(leb(body.length)), body]);
    return Buffer.concat([Buffer.from(leb(bodies.length)), ...sized]);
  });

/** For each range of opcodes that Go uses: the last opcode, and how many numbers follow each. */
const operandCounts = /** @type {[number, number][]} */ ([
  [0x01, 0],
  [0x04, 1],
  [0x0b, 0],
  [0x0d, 1],
  [0x0f, 0],
  [0x10, 1],
  [0x11, 2],
  [0x1b, 0],
  [0x24, 1],
  [0x3e, 2],
  [0x42, 1],
  [0xc4, 0],
]);

/** @param {Reader} code @param {number} opcode */
export function skipOperands(code, opcode) {
  const [brTable, f32Const, f64Const, extended, memoryCopy, memoryFill] = [0x0e, 0x43, 0x44, 0xfc, 10, 11];
  if (opcode === f32Const || opcode === f64Const) return code.take(opcode === f32Const ? 4 : 8);
  if (opcode === extended) return code.take({ [memoryCopy]: 2, [memoryFill]: 1 }[code.number()] ?? 0);
  const count = opcode === brTable ? code.number() + 1 : operandCounts.find(([last]) => opcode <= last)?.[1];
  if (count === undefined) throw new Error(`Go wrote the unexpected opcode ${opcode}.`);
  for (let i = 0; i < count; i++) code.number();
}
