// The history of a session: a tree of steps, since a command from an earlier point starts a branch beside the old
// future. A step's number is its place in the list, from 1, and 0 is the empty cluster. Nothing here is ever changed.

/** @import { NamedFile } from "../engine/types" */

/**
 * @typedef {object} Step
 * @property {number} after the step that it follows
 * @property {string} script one command, or the whole of a script that was long or quiet
 * @property {string} [source] the script of several steps that this one began, as it was written
 * @property {boolean} [continues] whether it came in one script with the step before
 * @property {boolean} [quiet]
 * @property {boolean} [failed]
 * @property {string} [answer] a hash of what it answered when it first ran
 * @property {NamedFile[]} [files] those that it read
 */

/** @typedef {{steps: Step[], at: number, tip: number}} Timeline the cluster is `at` a step on the line up to `tip` */
/** @typedef {{script: string, quiet: boolean, failed: boolean, steps: Step[]}} Entry a script that has run */

/** @type {Timeline} */
export const emptyTimeline = { steps: [], at: 0, tip: 0 };

/** The numbers of the steps that lead to one, and its own. @param {Step[]} steps @param {number} last */
export function lineTo(steps, last) {
  const line = [];
  for (let number = last; number > 0; number = steps[number - 1].after) line.push(number);
  return line.reverse();
}

/** @param {Step[]} steps @param {number} after @param {(step: Step) => boolean} test @returns {number} 0 for none */
function child(steps, after, test) {
  for (let i = steps.length - 1; i >= after; i--) if (steps[i].after === after && test(steps[i])) return i + 1;
  return 0;
}

/** Moves to a step, keeping what can be redone if the step is on the way to it.
 * @param {Timeline} timeline @param {number} at */
export function moveTo({ steps, tip }, at) {
  return { steps, at, tip: at === 0 || lineTo(steps, tip).includes(at) ? tip : at };
}

/** @param {Step} step */
const identity = ({ source, continues, quiet, files = [] }) =>
  JSON.stringify([source, Boolean(continues), Boolean(quiet), files.map(({ name, hash }) => [name, hash])]);

/** Takes a step from where the timeline is. Doing again what was undone is a redo, and starts no branch.
 * @param {Timeline} timeline @param {Omit<Step, "after">} taken @returns {Timeline} */
export function extend(timeline, taken) {
  const { steps, at } = timeline;
  const step = { ...taken, after: at };
  const known = child(steps, at, (other) => other.script === step.script && identity(other) === identity(step));
  return known ? moveTo(timeline, known) : { steps: [...steps, step], at: steps.length + 1, tip: steps.length + 1 };
}

/** Where a script led when it was run after a step, or 0 if it never was, or if it read another version of a file.
 * @param {Step[]} steps @param {number} after @param {string} script @param {NamedFile[]} [files] */
export function endOfScript(steps, after, script, files = []) {
  const isOutdated = (/** @type {NamedFile} */ read) =>
    files.some(({ name, hash }) => name === read.name && hash !== read.hash);
  let end = 0;
  let next = child(steps, after, (step) => !step.continues && (step.source ?? step.script) === script);
  for (; next; next = child(steps, end, (step) => Boolean(step.continues))) {
    if (steps[next - 1].files?.some(isOutdated)) return 0;
    end = next;
  }
  return end;
}

/** Whether a step is one second of the traffic that the page plays. @param {Step} step */
export const isTrafficSecond = ({ script, quiet }) => Boolean(quiet) && /^sim traffic \S+ for=1s [^\n;]*$/.test(script);

/** Whether a step is one more second of the traffic before it. Such a run of seconds is listed and undone as one.
 * @param {Step[]} steps @param {number} number */
export function prolongs(steps, number) {
  const step = steps[number - 1];
  const before = steps[step.after - 1];
  return step.script === before?.script && [step, before].every((second) => isTrafficSecond(second) && !second.failed);
}

/** The one command that does what some equal seconds of traffic did. @param {Step} step @param {number} seconds */
export const prolonged = ({ script }, seconds) => script.replace(" for=1s ", ` for=${seconds}s `);

/** Divides a line into runs of traffic and single steps. @param {Step[]} steps @param {number[]} line */
export function runsOf(steps, line) {
  /** @type {number[][]} */
  const runs = [];
  for (const number of line) {
    if (prolongs(steps, number)) runs[runs.length - 1].push(number);
    else runs.push([number]);
  }
  return runs;
}

/** The scripts that lead to where the timeline is. One that is partly undone has only the commands that stand.
 * @param {Timeline} timeline @returns {Entry[]} */
export function scriptsOf({ steps, at }) {
  const continued = new Set(steps.filter((step) => step.continues).map((step) => step.after));
  /** @type {number[][]} */
  const groups = [];
  for (const run of runsOf(steps, lineTo(steps, at))) {
    if (steps[run[0] - 1].continues && groups.length) groups[groups.length - 1].push(...run);
    else groups.push(run);
  }
  return groups.map((numbers) => {
    const own = numbers.map((number) => steps[number - 1]);
    const whole = continued.has(numbers[numbers.length - 1]) ? undefined : own[0].source;
    const seconds = prolongs(steps, numbers[numbers.length - 1]) ? prolonged(own[0], own.length) : undefined;
    const script = whole ?? seconds ?? own.map((step) => step.script).join("\n");
    return { script, quiet: Boolean(own[0].quiet), failed: own.some((step) => step.failed), steps: own };
  });
}

/** The futures that were left, newest first: each one's last step, and the steps that the current line lacks.
 * @param {Timeline} timeline */
export function branchesOf({ steps, tip }) {
  const current = new Set([0, ...lineTo(steps, tip)]);
  const followed = new Set(steps.map((step) => step.after));
  /** For each step, where its line left the current one and how far it has come since. */
  const ways = [{ from: 0, length: 0 }];
  const branches = [];
  for (let number = 1; number <= steps.length; number++) {
    const { from, length } = ways[steps[number - 1].after];
    ways.push(current.has(number) ? { from: number, length: 0 } : { from, length: length + 1 });
    if (!current.has(number) && !followed.has(number)) branches.push({ tip: number, ...ways[number] });
  }
  return branches.reverse();
}

/** The current line alone, numbered afresh. @param {Timeline} timeline @returns {Timeline} */
export function withoutBranches({ steps, at, tip }) {
  const line = lineTo(steps, tip);
  return {
    steps: line.map((number, after) => ({ ...steps[number - 1], after })),
    at: line.indexOf(at) + 1,
    tip: line.length,
  };
}

/** Every file that is at hand or that a step read, once for each content.
 * @param {Timeline} timeline @param {NamedFile[]} files */
export const blobsOf = ({ steps }, files) =>
  new Map([...files, ...steps.flatMap((step) => step.files ?? [])].map(({ hash, blob }) => [hash, blob]));
