// How a saved attempt at a challenge changes. A try is a list of scripts, and `earlier` keeps replaced ones.

/** @import { Attempt } from "./formats.js" */
/** @typedef {Pick<import("./types").Challenge, "edition" | "solution" | "student">} Asked */

/** @param {string[]} whole @param {string[]} part */
export const startsWith = (whole, part) => part.every((script, i) => script === whole[i]);

/** @param {string[]} one @param {string[]} other */
export const sameScripts = (one, other) => one.length === other.length && startsWith(one, other);

/** @param {Attempt} attempt @param {string | undefined} edition */
export const hasSolved = ({ passed = [] }, edition) => passed.some((other) => other === edition);

/** Adds tries to the earlier ones, and drops each that another try starts with.
 * @param {Attempt} attempt @param {(string[] | undefined)[]} tries @returns {Attempt} */
function keeping(attempt, tries) {
  /** @type {string[][]} */
  let earlier = [];
  for (const one of [...(attempt.earlier ?? []), ...tries]) {
    if (!one || [attempt.scripts, ...earlier].some((other) => startsWith(other, one))) continue;
    earlier = [...earlier.filter((other) => !startsWith(one, other)), one];
  }
  return { ...attempt, earlier: earlier.length ? earlier : undefined };
}

/** Makes these scripts the latest try.
 * @param {Attempt} attempt @param {Asked} asked @param {string[]} scripts
 * @param {string[]} [shown] the try that the student went on from. What they undid of it is a branch in History */
export function withTry(attempt, { edition }, scripts, shown = []) {
  const corrected = sameScripts(attempt.scripts, shown) && scripts[0] === shown[0];
  const next = { ...attempt, scripts, edition: attempt.solution ? attempt.edition : edition };
  return keeping(next, corrected ? [] : [attempt.scripts]);
}

/** Notes that these scripts passed. The lesson's solution does not replace one that the student found.
 * @param {Attempt} attempt @param {Asked} asked @param {string[]} solution @returns {Attempt} */
export function withSolution(attempt, asked, solution) {
  const { edition } = asked;
  if (hasSolved(attempt, edition) && solution.includes(asked.solution)) return attempt;
  const passed = [...new Set([...(attempt.passed ?? []), edition])];
  const replaced = attempt.solution && !startsWith(solution, attempt.solution) ? [attempt.solution] : [];
  return keeping({ ...attempt, solution, edition, student: asked.student, passed }, replaced);
}

/** @param {Attempt} ours @param {Attempt} theirs @returns {Attempt} */
export function joinAttempts(ours, theirs) {
  const { solution, edition, student } = ours.solution || (ours.scripts.length && !theirs.solution) ? ours : theirs;
  const passed = [...new Set([...(ours.passed ?? []), ...(theirs.passed ?? [])])];
  const joined = {
    ...ours,
    scripts: startsWith(theirs.scripts, ours.scripts) ? theirs.scripts : ours.scripts,
    hints: Math.max(ours.hints, theirs.hints),
    solution,
    edition,
    student,
    passed: passed.length ? passed : undefined,
  };
  const otherSolution = sameScripts(solution ?? [], theirs.solution ?? []) ? undefined : theirs.solution;
  return keeping(joined, [...(theirs.earlier ?? []), otherSolution, theirs.scripts]);
}
