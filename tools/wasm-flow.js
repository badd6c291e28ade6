// Go compiles a function to a row of parts, and a table at its top that selects one of them:
//
//   block loop block block block (br_table on local 0) end PART-0 end PART-1 end PART-2 end end
//
// Each call and each jump goes through that table. Processors predict it badly, and a browser's compiler must assume that
// any part can follow any other. This file takes a function apart, and joins the parts with plain blocks and loops.
// In a part's text, a jump is "br @2", and the way out for a goroutine that stops is "br_if @out".
import { constant, numberIn, readInstruction, unsigned } from "./wasm-text.js";

/** @import { Reader } from "./wasm-bytes.js" */
/** A row of parts. `partAt` gives the part for each value of local 0. @typedef {{parts: string[], partAt: number[]}} Row */

const [block, loop, brTable, localGet, localSet, globalGet, noResult] = [0x02, 0x03, 0x0e, 0x20, 0x21, 0x23, 0x40];
/** The way out, as the number of a part. */
const out = -1;

/** @param {Reader} code at a function's first instruction @returns {Row | undefined} nothing if it has no table */
export function takeApart(code) {
  if (!code.accept(globalGet, 0, localSet, 1)) return undefined;
  while (code.accept(block, noResult) || code.accept(loop, noResult));
  if (!code.accept(localGet, 0, brTable)) return undefined;
  const partAt = Array.from({ length: code.number() + 1 }, () => code.number());
  const last = Math.max(...partAt);
  code.take(1);
  const parts = [];
  for (let part = 0; part <= last; part++) {
    let text = "";
    for (let nesting = 0; ; ) {
      const [name, operands] = readInstruction(code);
      if (name === "end" && nesting-- === 0) break;
      if (name === "block" || name === "loop" || name === "if") nesting++;
      const leaves = (name === "br" || name === "br_if") && numberIn(operands) >= nesting;
      text += leaves ? `${name} @out;` : operands ? `${name} ${operands};` : `${name};`;
    }
    const jump = /i32.const (\w+);local.set 00;br @out;/g;
    parts.push(text.replace(jump, (_, pc) => `br @${partAt[Math.min(numberIn(pc), partAt.length - 1)]};`));
  }
  return { parts, partAt };
}

/** The last part of each loop, by its first. Two loops are either apart, or one is inside the other.
 * @param {[from: number, to: number][]} jumps */
function loopsOf(jumps) {
  /** @type {Map<number, number>} */
  const loops = new Map();
  for (const [from, to] of jumps) if (to <= from) loops.set(to, from);
  for (const first of [...loops.keys()].sort((a, b) => b - a)) {
    let last = loops.get(first) ?? first;
    for (let part = first + 1; part <= last; part++) last = Math.max(last, loops.get(part) ?? 0);
    loops.set(first, last);
  }
  return loops;
}

/**
 * WebAssembly enters a loop only at its top. So a loop that is entered in the middle still has a table there.
 * @param {Row} row @param {number[]} entries the parts at which a goroutine can resume
 * @returns {string} the instructions of a function
 */
export function join({ parts, partAt }, entries) {
  /** @type {[from: number, to: number][]} */
  const jumps = parts.flatMap((text, from) =>
    [...text.matchAll(/@(\d+)/g)].map(([, to]) => /** @type {[number, number]} */ ([from, Number(to)])),
  );
  const loops = loopsOf(jumps);
  /** The parts of a stretch that are reached from outside it. @param {number} first @param {number} last */
  const entered = (first, last) =>
    [...entries, ...jumps.flatMap(([from, to]) => (from < first || from > last ? to : []))].filter(
      (part) => part >= first && part <= last,
    );
  const withTable = [...loops].filter(([first, last]) => entered(first, last).some((part) => part !== first));
  /** Tells the tables on the way where a jump goes. @param {number} from @param {number} to */
  function aim(from, to) {
    const passesTable = withTable.some(([first, last]) => to >= first && to <= last && (from < first || to === first));
    return passesTable ? `i32.const ${constant(partAt.indexOf(to))};local.set 00;` : "";
  }

  /** The open blocks, innermost last. Each names the parts that a branch to it leads to. @type {number[][]} */
  const open = [[out, out]];
  /** @param {number} part */
  const depthOf = (part) => open.length - 1 - open.findLastIndex(([first, last]) => part >= first && part <= last);

  /** @param {number} part */
  function withDepths(part) {
    let nesting = 0;
    return parts[part].replace(/\b(?:(block|loop|if) 40|(end)|(br|br_if) @(\w+));/g, (all, opens, ends, branch, to) => {
      nesting += opens ? 1 : ends ? -1 : 0;
      if (!branch) return all;
      const target = to === "out" ? out : Number(to);
      return `${aim(part, target)}${branch} ${unsigned(nesting + depthOf(target))};`;
    });
  }

  /** Leads to these parts, and lets the values for all earlier ones pass. @param {number[]} targets */
  function table(targets) {
    const [lowest, highest] = [partAt.indexOf(Math.min(...targets)), partAt.lastIndexOf(Math.max(...targets))];
    // A value that never occurs repeats the one before it, which compresses best.
    let target = out;
    const depths = partAt.slice(lowest, highest + 1).map((part) => {
      if (targets.includes(part)) target = part;
      return 1 + depthOf(target);
    });
    const withLowest = `local.get 00;i32.const ${constant(lowest)};`;
    const operands = [depths.length, ...depths, 1 + depthOf(out)].map(unsigned).join("");
    // The empty loop makes V8's first compiler put all locals in memory. It then expects them there after each call
    // too, where it would otherwise load them all.
    return `${withLowest}i32.ge_u;if 40;loop 40;end;${withLowest}i32.sub;br_table ${operands};end;`;
  }

  /** @param {number} first @param {number} last @param {boolean} isLoop @returns {string} */
  function stretch(first, last, isLoop) {
    const ways = entered(first, last);
    /** Each is one part or one inner loop. @type {{from: number, to: number, isLoop: boolean, isTarget: boolean}[]} */
    const pieces = [];
    for (let from = first; from <= last; ) {
      const loopEnd = isLoop && from === first ? undefined : loops.get(from);
      const to = loopEnd ?? from;
      const isInside = (/** @type {number} */ part) => part >= from && part <= to;
      const isTarget = ways.some(isInside) || jumps.some(([source, part]) => source < from && isInside(part));
      pieces.push({ from, to, isLoop: loopEnd !== undefined, isTarget: from > first && isTarget });
      from = to + 1;
    }
    const targets = pieces.filter(({ isTarget }) => isTarget);
    const later = ways.filter((part) => part > pieces[0].to);
    for (const { from, to } of targets.toReversed()) open.push([from, to]);
    let text = "block 40;".repeat(targets.length) + (later.length ? table(later) : "");
    for (const { from, to, isLoop, isTarget } of pieces) {
      if (isLoop && from > first) text += aim(from - 1, from);
      if (isTarget) open.pop();
      if (isTarget) text += "end;";
      if (isLoop) open.push([from, from]);
      text += isLoop ? `loop 40;${stretch(from, to, true)}end;` : withDepths(from);
      if (isLoop) open.pop();
    }
    return text;
  }

  const start = "global.get 00;local.set 01;";
  return `${start}block 40;${stretch(0, parts.length - 1, false)}unreachable;end;i32.const 01;end;`;
}
