// Writes instructions as text, so that they can be rewritten with patterns: "local.get 01;i32.const 08;i32.sub;".
// Operands stay bytes, in hex. So does an opcode that no pattern needs.
import { leb, skipOperands } from "./wasm-bytes.js";

/** @import { Reader } from "./wasm-bytes.js" */

const opcodes = new Map(
  Object.entries({
    unreachable: "00",
    nop: "01",
    block: "02",
    loop: "03",
    if: "04",
    end: "0b",
    br: "0c",
    br_if: "0d",
    br_table: "0e",
    return: "0f",
    call: "10",
    call_indirect: "11",
    "local.get": "20",
    "local.set": "21",
    "local.tee": "22",
    "global.get": "23",
    "global.set": "24",
    "i32.load": "28",
    "i64.load": "29",
    "i32.load8_u": "2d",
    "i64.load8_u": "31",
    "i64.store": "37",
    "i32.const": "41",
    "i64.const": "42",
    "i32.eqz": "45",
    "i32.ge_u": "4f",
    "i64.eqz": "50",
    "i32.add": "6a",
    "i32.sub": "6b",
    "i64.add": "7c",
    "i32.wrap_i64": "a7",
    "i64.extend_i32_u": "ad",
  }),
);
const byteTexts = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
const names = byteTexts.map((hex) => [...opcodes].find(([, opcode]) => opcode === hex)?.[0] ?? hex);

/** An unsigned operand. @param {number} n */
export const unsigned = (n) =>
  leb(n)
    .map((byte) => byteTexts[byte])
    .join("");

/** The operand of a constant that is not negative. @param {number} n @returns {string} */
export const constant = (n) => (n < 0x40 ? byteTexts[n] : byteTexts[(n & 0x7f) | 0x80] + constant(n >>> 7));

/** The value of either. @param {string} hex */
export const numberIn = (hex) => Buffer.from(hex, "hex").reduceRight((n, byte) => n * 0x80 + (byte & 0x7f), 0);

/** Passes one instruction. @param {Reader} code @returns {[name: string, operands: string]} */
export function readInstruction(code) {
  const opcode = code.byte();
  let [at, operands] = [code.at, ""];
  for (skipOperands(code, opcode); at < code.at; at++) operands += byteTexts[code.bytes[at]];
  return [names[opcode], operands];
}

/** @param {string} text */
export const assemble = (text) =>
  Buffer.from(
    text.replace(/([^ ;]+) ?(\w*);/g, (_, name, operands) => (opcodes.get(name) ?? name) + operands),
    "hex",
  );
