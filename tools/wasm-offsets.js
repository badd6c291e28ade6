// Go reaches the arguments and results on its stack by adding to the stack pointer, which is local 1:
//
//   local.get 1, i64.extend_i32_u, i64.const 40, i64.add, i32.wrap_i64, VALUE, i64.store offset=0
//
// A load or a store can add the offset itself. That makes the code a tenth shorter:
//
//   local.get 1, VALUE, i64.store offset=40
import { leb, rewriteFunctions, skipOperands } from "./wasm-bytes.js";

/** @import { Reader } from "./wasm-bytes.js" */
/** @typedef {{from: number, to: number, offset: number}} Sum the four instructions that add an offset */

const [localGet, globalGet, i32Const, i64Const, i64Add, wrap, extend] = [0x20, 0x23, 0x41, 0x42, 0x7c, 0xa7, 0xad];
const signBit = 0x40;

const isLoad = (/** @type {number} */ opcode) => opcode >= 0x28 && opcode <= 0x35;
const isStore = (/** @type {number} */ opcode) => opcode >= 0x36 && opcode <= 0x3e;

/** @param {Buffer} wasm */
export const foldOffsets = (wasm) => rewriteFunctions(wasm, foldIn);

/** Passes a sum if one comes next. @param {Reader} code @returns {Sum | undefined} */
function acceptSum(code) {
  const from = code.at;
  if (!code.accept(extend, i64Const)) return undefined;
  const offset = code.number();
  const isSmall = code.at - from <= 5 && !(code.bytes.readUInt8(code.at - 1) & signBit);
  if (isSmall && code.accept(i64Add, wrap)) return { from, to: code.at, offset };
  code.at = from;
  return undefined;
}

/** @param {Buffer} body @param {Reader} code */
function foldIn(body, code) {
  /** @type {{from: number, to: number, bytes: number[]}[]} */
  const edits = [];
  /** The top of WebAssembly's own stack, as far as it is known. @type {(Sum | undefined)[]} */
  let values = [];
  while (code.at < body.length) {
    const opcode = code.byte();
    const operands = code.at;
    skipOperands(code, opcode);
    if (opcode === localGet) {
      values.push(body[operands] === 1 ? acceptSum(code) : undefined);
    } else if (opcode === globalGet || opcode === i32Const || opcode === i64Const) {
      values.push(undefined);
    } else if (isLoad(opcode) || isStore(opcode)) {
      if (isStore(opcode)) values.pop();
      const sum = values.pop();
      // The operands are an alignment, which is one byte, and an offset.
      if (sum && body[operands + 1] === 0) {
        edits.push({ ...sum, bytes: [] }, { from: operands + 1, to: code.at, bytes: leb(sum.offset) });
      }
      if (isLoad(opcode)) values.push(undefined);
    } else if (opcode === wrap || opcode === extend || opcode === i64Add) {
      values.splice(opcode === i64Add ? -2 : -1, 2, undefined);
    } else {
      values = [];
    }
  }
  let copied = 0;
  const pieces = edits
    .sort((a, b) => a.from - b.from)
    .flatMap(({ from, to, bytes }) => {
      const kept = body.subarray(copied, from);
      copied = to;
      return [kept, Buffer.from(bytes)];
    });
  return Buffer.concat([...pieces, body.subarray(copied)]);
}
