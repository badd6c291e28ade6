// The build step that moves offsets into loads and stores. parity.test.js checks the whole engine after it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { leb } from "../../tools/wasm-bytes.js";
import { foldOffsets } from "../../tools/wasm-offsets.js";

const sized = (bytes) => [...leb(bytes.length), ...bytes];

/** A module that has only a code section, with one function. */
function moduleOf(code) {
  const body = [0, ...Buffer.from(code.replaceAll(" ", ""), "hex"), 0x0b];
  return Buffer.from([...Buffer.alloc(8), 10, ...sized([1, ...sized(body)])]);
}

const folded = (code) => foldOffsets(moduleOf(code)).subarray(17, -1).toString("hex");
const sum = (offset) => `2001 ad 42${offset} 7c a7`;

test("an offset moves to the load or store that uses its address", () => {
  for (const [before, after] of [
    [`${sum("28")} 290300`, "2001 290328"],
    [`${sum("e800")} 2002 a7 290308 4201 7c 370300`, "2001 2002 a7 290308 4201 7c 370368"],
    [`${sum("08")} ${sum("8001")} 290300 370300`, "2001 2001 29038001 370308"],
  ]) {
    assert.equal(folded(before), after.replaceAll(" ", ""));
  }
});

test("any other sum stays as it is", () => {
  for (const [why, code] of Object.entries({
    "the offset is negative": `${sum("78")} 290300`,
    "the load has an offset": `${sum("08")} 290308`,
    "the sum is the value that is stored": `2001 ${sum("08")} 360200`,
    "the sum is used in another": `${sum("08")} ad 4201 7c a7 290300`,
    "a call takes the sum": `${sum("08")} 1005 290300`,
    "the local is not the stack pointer": "2002 ad 4208 7c a7 290300",
    "the bytes are those of a float": `44 ${sum("08")} 00 290300`,
  })) {
    assert.equal(folded(code), code.replaceAll(" ", ""), why);
  }
});
