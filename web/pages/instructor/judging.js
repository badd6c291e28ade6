// Runs the jobs that the Go package `marking` plans, in workers that can be stopped. That package decides all else.
import { Crash } from "../../engine/line.js";
import { CourseWorker, courseWorker, NotLoaded } from "../../session/course/checker.js";
import { fromBase64 } from "../../session/share/base64.js";

/** @import { Class, Outcome, Plan, Sheet } from "../../engine/go/marking" */
/** @typedef {{sheet: Sheet, exported(format: string): Promise<Blob>}} Marked */

const mostWorkers = 4;

/** By the job's key, so that a late hand-in or a roster repeats no work. @type {Map<string, Outcome>} */
const known = new Map();

/** @param {Plan} plan @param {(done: number, total: number) => void} onProgress @param {AbortSignal} signal */
async function runJobs({ lessons, jobs, most_stops }, onProgress, signal) {
  /** @type {Map<string, number>} */
  const stops = new Map();
  const taken = new Set();
  const waiting = jobs.values();
  let done = 0;
  let over = false;
  /** @param {CourseWorker} worker */
  async function work(worker) {
    for (const { key, source, lesson, student, challenge, scripts } of waiting) {
      if (!known.has(key) && !taken.has(key) && (stops.get(source) ?? 0) < most_stops) {
        taken.add(key);
        try {
          known.set(key, { verdict: await worker.send({ op: "judge", student, challenge, scripts }, lessons[lesson]) });
        } catch (error) {
          if (over || error instanceof NotLoaded) throw error;
          if (error instanceof Crash) stops.set(source, (stops.get(source) ?? 0) + 1);
          known.set(key, { problem: /** @type {Error} */ (error).message });
        }
      }
      if (over) return;
      onProgress(++done, jobs.length);
    }
  }
  const length = Math.min(navigator.hardwareConcurrency, mostWorkers);
  const workers = Array.from({ length }, () => new CourseWorker());
  function end() {
    over = true;
    for (const worker of workers) worker.close();
  }
  signal.throwIfAborted();
  signal.addEventListener("abort", end);
  await Promise.all(workers.map(work)).finally(end);
  signal.throwIfAborted();
}

/** @param {Class} class_ @param {(done: number, total: number) => void} onProgress @param {AbortSignal} signal
 * @returns {Promise<Marked>} */
export async function markClass(class_, onProgress, signal) {
  /** @type {Plan} */
  const plan = await courseWorker.send({ op: "plan", class: class_ });
  await runJobs(plan, onProgress, signal);
  const request = { class: class_, outcomes: Object.fromEntries(plan.jobs.map(({ key }) => [key, known.get(key)])) };
  return {
    sheet: await courseWorker.send({ op: "sheet", ...request }),
    exported: async (format) => new Blob([fromBase64(await courseWorker.send({ op: "export", format, ...request }))]),
  };
}
