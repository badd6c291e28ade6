// The engine's worker, which is replaced by a new one if it dies.
import { signal } from "@preact/signals";
import { Line } from "./line.js";

/** How much of the engine has arrived, from 0 to 1. */
export const loadProgress = signal(0);
/** Why the engine could not start. */
export const loadFailure = signal("");
/** Counts the workers that have been lost, each with every cluster and checkpoint. */
export const restarts = signal(0);

function start() {
  const started = new Line({
    role: "engine",
    onProgress(fraction) {
      loadProgress.value = fraction;
    },
    onLost() {
      line = start();
      restarts.value++;
    },
  });
  started.ready.catch((error) => {
    loadFailure.value = error.message;
  });
  return started;
}

let line = start();

/** Resolves once the first worker is ready. */
export const loaded = line.ready;

/** @typedef {(request: any, input?: string | Blob) => Promise<any>} Answerer */
/** @type {{prefix: string, answer: Answerer} | undefined} */
let elsewhere;

/** Takes the sessions whose names start with a prefix away from the worker. @param {string} prefix
 * @param {Answerer} answer */
export function answerElsewhere(prefix, answer) {
  elsewhere = { prefix, answer };
}

/** @type {Line["send"]} */
export async function send(request, options) {
  const { session = "" } = /** @type {{session?: string}} */ (request);
  if (elsewhere && session.startsWith(elsewhere.prefix)) return elsewhere.answer(request, options?.input);
  await line.ready;
  return line.send(request, options);
}
