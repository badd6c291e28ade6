import { useEffect, useMemo, useState } from "preact/hooks";
import { engine } from "../../engine/client.js";

/** @import { Measurements } from "../../engine/signals" */

/** Long enough to skip the keystrokes and steps that are followed at once by another. */
const pauseMs = 120;

/** @typedef {{onProgress(fraction: number): void, signal: AbortSignal}} Effort */
/** `progress` is set once a measurement has taken more than one slice.
 * @typedef {{pending: boolean, progress?: number, cancelled?: boolean, cancel(): void, again(): void}} Asking */

/**
 * @template {keyof Measurements} K
 * @param {string} session @param {string} table @param {K} of @param {Effort} effort @param {object} [more]
 * @returns {Promise<Measurements[K]>}
 */
export const measure = (session, table, of, effort, more) => engine.measure(session, { table, of, ...more }, effort);

/**
 * The latest answer of an asynchronous function. The previous one stays until the next has come, or is cancelled.
 * @template T @param {(effort: Effort) => Promise<T>} ask @param {unknown[]} subject
 * @returns {{value?: T, problem?: string} & Asking}
 */
export function useAnswer(ask, subject) {
  const [answer, setAnswer] = useState({ inputs: /** @type {unknown[]} */ ([]) });
  const [progress, onProgress] = useState(/** @type {number | undefined} */ (undefined));
  const [attempt, setAttempt] = useState(0);
  const inputs = [...subject, attempt];
  const controller = useMemo(() => new AbortController(), inputs);
  useEffect(() => {
    const { signal } = controller;
    onProgress(undefined);
    const timer = setTimeout(async () => {
      const next = await ask({ signal, onProgress }).then(
        (value) => ({ value }),
        (error) => ({ problem: error.message }),
      );
      if (!signal.aborted) setAnswer({ ...next, inputs });
    }, pauseMs);
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, inputs);
  function cancel() {
    controller.abort();
    const next = { cancelled: true, inputs };
    setAnswer(next);
  }
  const pending = inputs.some((input, i) => input !== answer.inputs[i]);
  return { ...answer, pending, progress, cancel, again: () => setAttempt(attempt + 1) };
}
