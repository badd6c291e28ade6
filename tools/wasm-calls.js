// Shortens the code that Go writes for calls, returns and conditions. Go keeps its stack pointer in global 0, with a
// copy in local 1. A function returns 1 if its goroutine stops, and local 0 says where a function is to start.
import { findSection, leb, replaceSection, rewriteFunctions } from "./wasm-bytes.js";
import { join, takeApart } from "./wasm-flow.js";
import { assemble, constant, numberIn, unsigned } from "./wasm-text.js";

const [typeSection, importSection, functionSection, codeSection] = [1, 2, 3, 10];

/** The functions that never return to their call. A goroutine that has needed more stack starts its function again. */
const leaving = /^runtime\.(sigpanic|morestack(_noctxt)?|goPanic\w+|gopanic|panicdivide|panicshift|throw)$/;

const push = "local.get 01;i32.const 08;i32.sub;local.tee 01;global.set 00;local.get 01;";
const reload = "global.get 00;local.set 01;";
const directCall = new RegExp(
  `${push}i64.const (\\w+);i64.store 0300;i32.const 00;call (\\w+);${reload}br_if @out;`,
  "g",
);
const anyCall = new RegExp(`${push}(i64.const \\w+;i64.store 0300;(?:[^;]+;){1,7}?)${reload}(br_if @out;)`, "g");
const pop = "i32.add;local.tee 01;global.set 00;";
const leaveFrame = new RegExp(
  `local.get 01;i32.const (\\w+);${pop}local.get 01;i32.const 08;${pop}(?=i32.const 00;return;)`,
  "g",
);

/** Replaces a few instructions with fewer that do the same. @param {string} text */
const tidy = (text) =>
  text
    .replaceAll("nop;", "")
    .replace(leaveFrame, (_, frame) => `local.get 01;i32.const ${constant(numberIn(frame) + 8)};i32.add;global.set 00;`)
    .replace(/local.tee (\w+);local.set \1;/g, "local.set $1;")
    .replace(/local.get (\w+);local.set \1;/g, "")
    .replace(/local.set (\w+);local.get \1;/g, "local.tee $1;")
    .replaceAll("i64.extend_i32_u;i32.wrap_i64;", "")
    .replace(/i64.extend_i32_u;i64.const (\w{2,8});i64.add;i32.wrap_i64;/g, "i32.const $1;i32.add;")
    .replace(/i64.load 03(\w+);i32.wrap_i64;/g, "i32.load 02$1;")
    .replace(/i64.load8_u (\w+);i32.wrap_i64;/g, "i32.load8_u $1;")
    .replaceAll("i64.extend_i32_u;i64.eqz;", "i32.eqz;")
    .replace(/(i32.eqz;i32.eqz;)+(?=if )/g, "")
    .replace(/if 40;br (@\d+);end;/g, "br_if $1;");

/** Outside the runtime, a stack moves only while its goroutine is stopped. So a call that returns leaves the stack
 * pointer as it was. Like the missing write barriers, this relies on the collector's setting in wasm.goflags.
 * @param {string} text @param {boolean} inRuntime */
const shortenCalls = (text, inRuntime) =>
  text.replace(anyCall, `local.get 01;i32.const 08;i32.sub;global.set 00;global.get 00;$1${inRuntime ? reload : ""}$2`);

/** @param {Buffer} wasm @param {number} id @param {Buffer[]} added */
const append = (wasm, id, added) =>
  replaceSection(wasm, id, (section) => {
    const count = Buffer.from(leb(section.number() + added.length));
    return Buffer.concat([count, section.bytes.subarray(section.at), ...added]);
  });

/** Adds a function for each callee, which takes the stack pointer and a return address, and makes the call.
 * @param {Buffer} wasm @param {string[]} callees */
function withCallers(wasm, callees) {
  const type = Buffer.from(leb(findSection(wasm, typeSection).number()));
  const bodies = callees.map((callee) => {
    const code = assemble(
      "local.get 00;i32.const 08;i32.sub;global.set 00;global.get 00;local.get 01;i64.store 0300;" +
        `i32.const 00;call ${callee};end;`,
    );
    return Buffer.from([code.length + 1, 0, ...code]);
  });
  const typed = append(wasm, typeSection, [Buffer.from("60027f7e017f", "hex")]);
  return append(append(typed, functionSection, Array(callees.length).fill(type)), codeSection, bodies);
}

/** @param {Buffer} wasm @param {string[]} names of all functions */
export function shortenCode(wasm, names) {
  const imported = findSection(wasm, importSection).number();
  const functions = imported + findSection(wasm, functionSection).number();
  const leavers = names.flatMap((name, i) => (leaving.test(name) ? unsigned(imported + i) : []));
  const deferReturn = `call ${unsigned(imported + names.indexOf("runtime.deferreturn"))};`;
  /** @param {string} call @param {string} address @param {string} callee */
  function leaveAtOnce(call, address, callee) {
    const caller = leavers.indexOf(callee);
    return caller < 0 ? call : `global.get 00;i64.const ${address};call ${unsigned(functions + caller)};return;`;
  }
  const rewritten = rewriteFunctions(wasm, (body, code, index) => {
    const locals = body.subarray(0, code.at);
    const row = takeApart(code);
    if (!row) return body;
    const inRuntime = names[index].startsWith("runtime.");
    const parts = row.parts.map((part) => shortenCalls(tidy(part.replace(directCall, leaveAtOnce)), inRuntime));
    // A goroutine resumes after a call or, once it has recovered from a panic, where the deferred calls are made.
    const entries = [...parts.keys()].filter((i) => parts[i - 1]?.endsWith("@out;") || parts[i].includes(deferReturn));
    return Buffer.concat([locals, assemble(join({ ...row, parts }, [0, ...entries]))]);
  });
  return withCallers(rewritten, leavers);
}
