// What the page can ask of the lesson parser and checker. They run in a worker of their own, so one that hangs on a
// script can be ended without losing any cluster.

import { loaded } from "../../engine/client.js";
import { Line } from "../../engine/line.js";
import { reloadIfOutdated } from "../release.js";

/** @import { checking, filling, reading } from "../../engine/go/classroom" */
/** @import { Lesson, Likeness, Verdict } from "./types" */

const patienceMs = 30_000;

/** The checker's download failed. The next request tries it again. */
export class NotLoaded extends Error {}

/** One worker, which starts at the first request, and again after it was ended. */
export class CourseWorker {
  /** @type {Line | undefined} */
  #line;
  /** Requests go one at a time, so that ending one fails no other. @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #closed = false;

  async #start() {
    // The engine's worker is downloading the same program.
    await Promise.allSettled([loaded]);
    const started = new Line({
      role: "course",
      onLost: () => {
        this.#line = undefined;
      },
    });
    await started.ready.catch((cause) => {
      reloadIfOutdated();
      throw new NotLoaded("The checker could not be downloaded. Check your connection, and try again.", { cause });
    });
    return started;
  }

  /** @param {object} request @param {string | Blob} [input] */
  send(request, input) {
    const reply = this.#queue.then(async () => {
      // A download that fails often works at the second try.
      this.#line ??= await this.#start().catch(() => this.#start());
      const line = this.#line;
      if (this.#closed) {
        this.close();
        throw new Error("Cancelled.");
      }
      const timer = setTimeout(() => line.end(`The check was stopped after ${patienceMs / 1000} seconds.`), patienceMs);
      return line.send(request, { input }).finally(() => clearTimeout(timer));
    });
    this.#queue = reply.catch(() => {});
    return reply;
  }

  /** Fails the request that is under way, and all later ones. */
  close() {
    this.#closed = true;
    this.#line?.end("Cancelled.");
  }
}

export const courseWorker = new CourseWorker();

/** @param {object} request @param {string} source */
const send = (request, source) => courseWorker.send(request, source);

/** Each call takes a lesson's file. */
export const checker = {
  /** @param {string} source @param {string} [student] an id @returns {Promise<reading & {lesson?: Lesson}>} */
  parse: (source, student) => send({ op: "parse", student }, source),
  /** Runs every script and answer of the next variant. @param {string} source @returns {Promise<checking>} */
  check: (source) => send({ op: "check" }, source),
  /** @param {string} source @returns {Promise<string>} */
  studentCopy: (source) => send({ op: "student-copy" }, source),
  /** @param {string} source @param {string} challenge @param {string[]} scripts @returns {Promise<Verdict>} */
  judge: (source, challenge, scripts) => send({ op: "judge", challenge, scripts }, source),
  /** @param {string} source @param {string} challenge @param {string} script
   * @returns {Promise<filling>} */
  fill: (source, challenge, script) => send({ op: "fill", challenge, script }, source),
  /** @param {string} source @param {number} step @param {string[] | undefined} scripts @param {string[]} tables
   * @returns {Promise<Likeness>} */
  compare: (source, step, scripts, tables) => send({ op: "compare", step, scripts: scripts ?? [], tables }, source),
};
