// Follows a student's attempt at the open challenge: it is whatever has run since the lesson's own scripts.
// Running a script saves the attempt. Moving in time changes the verdict, and saves nothing.
import { signal } from "@preact/signals";
import { hasSolved, sameScripts, startsWith, withSolution, withTry } from "../../session/course/attempts.js";
import { checker, NotLoaded } from "../../session/course/checker.js";
import { homeOf } from "../../session/course/outline.js";
import { attemptAt, changeAttempt } from "../../session/course/record.js";
import { history, restore, settled } from "../../session/session.js";
import { asTyped, rewriter } from "../../session/typed.js";
import { presenting } from "../../ui/mode.js";
import { atRest } from "../stage/player.js";
import { fill, sourceOf } from "./examples.js";
import { scriptsBefore, solved } from "./progress.js";
import { recheck } from "./recheck.js";
import { watchSession } from "./runs.js";

/** @import { Attempt } from "../../session/course/formats.js" */
/** @import { Block, Challenge, Place, Verdict } from "../../session/course/types" */
/** @typedef {Place & {challenge: Challenge, goal: Block}} Task */

/** The latest verdict, if the student has typed anything. */
export const verdict = signal(/** @type {Verdict | undefined} */ (undefined));
export const checking = signal(false);
/** Why there is no verdict, or why a statement could not be given example values. */
export const trouble = signal("");

const undoneTooFar = "You have undone some of the lesson's own commands. Press Redo or Start over.";
const waitingForChecker = "The checker could not be downloaded. Your commands are kept, and the page keeps trying.";
const retryMs = 3000;

/** @type {Watch | undefined} */
let watched;

/** @param {Pick<Task, "lesson" | "challenge">} task */
export const isSolved = ({ lesson, challenge }) =>
  hasSolved(attemptAt(homeOf(lesson, challenge), challenge.id), challenge.edition);

/** Puts another try on the cluster. The one that was there joins the earlier tries.
 * @param {Task} task @param {string[]} [scripts] */
export async function startOver({ lesson, challenge }, scripts = []) {
  await watched?.begun;
  await settled();
  // What follows the goal speaks of the answer that is being put away.
  solved.value = false;
  changeAttempt(homeOf(lesson, challenge), challenge.id, (before) => withTry(before, challenge, scripts));
  await watched?.show(scripts);
}

/** Saves and judges the attempt, until the function that it returns is called. @param {Task} task */
export function watchAttempt(task) {
  const watch = new Watch(task);
  watched = watch;
  verdict.value = undefined;
  checking.value = false;
  trouble.value = "";
  solved.value = isSolved(task);
  if (task.challenge.markers) rewriter.value = (script) => watch.withExamples(script);
  return () => {
    if (watched === watch) [watched, rewriter.value] = [undefined, undefined];
    // A script that is still running belongs to this attempt.
    settled().then(watch.unsubscribe, watch.unsubscribe);
  };
}

class Watch {
  /** The try that this tab is working on. @type {string[]} */
  scripts = [];
  /** Whether the cluster does not show that try yet. What is typed meanwhile is added to the try. */
  behind = true;
  /** Whether a statement ran without its example values. */
  unfilled = false;
  /** The scripts that were last sent to the checker. @type {string[] | undefined} */
  judged;
  /** The try as it was when the student last ran a script. @type {string[]} */
  lastRun = [];
  /** Counts the calls of `show`, so that only the latest goes on. */
  turn = 0;
  rehearsal = presenting.peek();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  timer;
  unsubscribe = () => {};

  /** @param {Task} task */
  constructor(task) {
    this.task = task;
    this.home = homeOf(task.lesson, task.challenge);
    this.prefix = scriptsBefore(task.lesson, task.goal);
    this.begun = settled().then(
      () => this.begin(),
      () => {},
    );
  }

  get open() {
    return watched === this;
  }

  begin() {
    if (!this.open) return;
    this.scripts = attemptAt(this.home, this.task.challenge.id).scripts;
    // The student may have typed before this module arrived.
    const early = this.typed() ?? [];
    if (!startsWith(this.scripts, early)) this.save([...this.scripts, ...early]);
    this.unsubscribe = watchSession((ran) => {
      const typed = this.typed();
      if (ran && typed?.length) this.save(this.behind ? [...this.scripts, ...typed.slice(-1)] : typed);
      this.consider();
    });
    this.recheck();
    this.show(this.scripts);
  }

  /** What stands after the lesson's scripts, or undefined if some of those are undone. */
  typed() {
    const all = history.peek().map(({ script }) => script);
    if (!startsWith(all, this.prefix)) return undefined;
    return all.slice(this.prefix.length).map((script) => asTyped.get(script) ?? script);
  }

  /** @param {(before: Attempt) => Attempt} change */
  change(change) {
    changeAttempt(this.home, this.task.challenge.id, change, this.rehearsal);
  }

  /** @param {string[]} scripts */
  save(scripts) {
    this.change((before) => withTry(before, this.task.challenge, scripts, this.scripts));
    this.scripts = this.lastRun = scripts;
  }

  /** @param {string} script */
  async withExamples(script) {
    try {
      const filled = await fill(this.task, script);
      trouble.value = filled.problem;
      return filled.script;
    } catch (error) {
      this.unfilled ||= error instanceof NotLoaded;
      this.fail(error);
      return script;
    }
  }

  /** Brings the cluster to a try, and to whatever is added to it on the way. @param {string[]} scripts */
  async show(scripts) {
    const turn = ++this.turn;
    const wanted = () => this.open && turn === this.turn;
    const typed = this.typed();
    let shown = typed && !this.unfilled && sameScripts(typed, scripts) ? scripts : undefined;
    this.scripts = scripts;
    this.behind = true;
    this.unfilled = false;
    checking.value = scripts.length > 0;
    try {
      while (shown !== this.scripts) {
        shown = this.scripts;
        const filled = await Promise.all(shown.map((script) => this.filledOrPlain(script)));
        if (wanted()) await restore([...this.prefix, ...filled]);
        if (!wanted()) return;
      }
    } catch (error) {
      this.unfilled = true;
      return this.fail(error);
    }
    // The replay may have been cancelled part of the way through.
    this.scripts = this.typed() ?? [];
    this.behind = false;
    this.judged = undefined;
    if (this.open) checking.value = false;
    this.consider();
  }

  /** @param {string} script */
  filledOrPlain(script) {
    return fill(this.task, script).then(
      (filled) => filled.script,
      (error) => (error instanceof NotLoaded ? Promise.reject(error) : script),
    );
  }

  consider() {
    if (this.behind || !this.open) return;
    const typed = this.typed();
    if (!typed || trouble.peek() === undoneTooFar) trouble.value = typed ? "" : undoneTooFar;
    if (typed && !(this.judged && sameScripts(typed, this.judged))) this.judge(typed);
  }

  /** @param {string[]} scripts */
  async judge(scripts) {
    const { challenge } = this.task;
    const isLatest = () => this.open && this.judged === scripts;
    const justRun = sameScripts(scripts, this.lastRun);
    this.judged = scripts;
    checking.value = scripts.length > 0;
    if (!scripts.length) verdict.value = undefined;
    try {
      // With nothing typed yet, this readies the checker.
      const found = await checker.judge(await sourceOf(this.task), challenge.id, scripts);
      if (isLatest() && trouble.peek() === waitingForChecker) trouble.value = "";
      if (!scripts.length) return;
      if (found.passed) {
        this.change((now) =>
          justRun || !hasSolved(now, challenge.edition) ? withSolution(now, challenge, scripts) : now,
        );
      }
      // A verdict must not come before the stage has shown what it is about.
      await atRest();
      if (!isLatest()) return;
      verdict.value = found;
      solved.value ||= found.passed;
    } catch (error) {
      if (isLatest()) this.fail(error);
    } finally {
      if (isLatest()) checking.value = false;
    }
  }

  async recheck() {
    const { challenge } = this.task;
    if (this.rehearsal || isSolved(this.task)) return;
    try {
      await recheck(this.home, await sourceOf(this.task), challenge);
      if (this.open) solved.value ||= isSolved(this.task);
    } catch (error) {
      this.fail(error);
    }
  }

  /** @param {unknown} error */
  fail(error) {
    if (!this.open) return;
    checking.value = false;
    trouble.value = error instanceof NotLoaded ? waitingForChecker : /** @type {Error} */ (error).message;
    if (!(error instanceof NotLoaded)) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), retryMs);
  }

  retry() {
    if (!this.open) return;
    this.judged = undefined;
    this.recheck();
    if (this.behind || this.unfilled) this.show(this.scripts);
    else this.consider();
  }
}
