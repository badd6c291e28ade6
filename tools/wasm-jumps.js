// Go compiles a function to a row of parts, and a table at its top that selects one of them:
//
//   block loop block block block (br_table on local 0) end PART-0 end PART-1 end PART-2 end end
//
// Each call and each jump goes through that table, and processors predict it badly. This step lets a call and a
// forward jump go straight to their part. A backward jump, and a goroutine that resumes, still use the table.
import { leb, rewriteFunctions, skipOperands } from "./wasm-bytes.js";

/** @import { Reader } from "./wasm-bytes.js" */

const [block, loop, ifThen, end, br, brIf, brTable] = [0x02, 0x03, 0x04, 0x0b, 0x0c, 0x0d, 0x0e];
const [localGet, localSet, globalGet, i32Const, i32Eqz, noResult] = [0x20, 0x21, 0x23, 0x41, 0x45, 0x40];

/** @param {Buffer} wasm */
export const shortenJumps = (wasm) => rewriteFunctions(wasm, shortenIn);

/** A function without the table comes back unchanged. @param {Buffer} body @param {Reader} code */
function shortenIn(body, code) {
  if (!code.accept(globalGet, 0, localSet, 1)) return body;
  while (code.accept(block, noResult) || code.accept(loop, noResult));
  let copied = code.at;
  if (!code.accept(localGet, 0, brTable)) return body;
  const partAt = Array.from({ length: code.number() + 1 }, () => code.number());
  const straightToStart = Buffer.from([localGet, 0, i32Eqz, brIf, 0]);
  const pieces = [body.subarray(0, copied), straightToStart];

  const lastPart = Math.max(...partAt);
  // nesting counts the blocks that the present part has opened. The table itself is in part -1.
  let [part, nesting] = [-1, 0];
  while (part < lastPart) {
    const [start, opcode] = [code.at, code.byte()];
    if (opcode === i32Const) {
      const target = partAt[code.number()];
      if (!code.accept(localSet, 0, br)) continue;
      code.number();
      if (target === undefined || target <= part) continue;
      pieces.push(body.subarray(copied, start), Buffer.from([br, ...leb(nesting + target - part - 1)]));
      copied = code.at;
    } else if (opcode === end && nesting === 0) {
      part++;
    } else {
      nesting += Number([block, loop, ifThen].includes(opcode)) - Number(opcode === end);
      skipOperands(code, opcode);
    }
  }
  return Buffer.concat([...pieces, body.subarray(copied)]);
}
