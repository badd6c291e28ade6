// The page's line to one worker, from its start until it is lost.

/** @typedef {{progress?: number, results?: any[], rows?: any[], steps?: any[]}} News */
/** @typedef {{resolve(value: any): void, reject(error: Error): void, onNews?(news: News): void, begun?: boolean}} Waiter */
/** @typedef {{input?: string | Blob, onNews?: Waiter["onNews"], signal?: AbortSignal}} SendOptions */

/** How long an idle worker may take to acknowledge a request, or a busy one to heed a cancellation. */
const patienceMs = 5000;

/** The program, once a worker has compiled it. @type {WebAssembly.Module | undefined} */
let compiled;

function newWorker() {
  const { firstWorker } = window;
  window.firstWorker = undefined;
  return firstWorker ?? new Worker(WORKER_FILE);
}

export class Cancelled extends Error {}

export class Crash extends Error {
  /** @param {string} message @param {boolean} begun whether the request was under way, and so may be the cause */
  constructor(message, begun) {
    super(message);
    this.begun = begun;
  }
}

export class Line {
  #worker = newWorker();
  /** @type {Map<number, Waiter>} */
  #waiting = new Map();
  #lastId = 0;
  #running = false;
  #onLost;

  /**
   * @param {{role: "engine" | "course", onProgress?: (fraction: number) => void, onLost: () => void}} options
   * `onLost` is called if the worker ends after it was ready.
   */
  constructor({ role, onProgress, onLost }) {
    this.#onLost = onLost;
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.end(event.message || "The worker could not be loaded.");
    };
    const { reply } = this.#post(
      { op: "load", role, compiled },
      { onNews: ({ progress = 0 }) => onProgress?.(progress) },
    );
    /** Resolves once requests can be sent. */
    this.ready = reply.then((module) => {
      compiled = module;
      this.#running = true;
    });
    this.ready.catch((error) => this.end(error.message));
  }

  /**
   * @param {object} request @param {SendOptions} [options]
   * @returns {Promise<any>} rejects with Cancelled, with Crash, or with the program's own error
   */
  async send(request, { signal, ...options } = {}) {
    if (signal?.aborted) throw new Cancelled("Cancelled.");
    const { id, reply } = this.#post(request, options);
    const cancel = () => {
      this.#worker.postMessage({ id });
      // One command that is not cut into slices can be stopped only with the whole worker.
      setTimeout(() => this.#waiting.has(id) && this.end("The command did not stop."), patienceMs);
    };
    signal?.addEventListener("abort", cancel);
    await Promise.allSettled([reply]);
    signal?.removeEventListener("abort", cancel);
    if (signal?.aborted) throw new Cancelled("Cancelled.");
    return reply;
  }

  /** Stops the worker, and fails every request that waits. @param {string} reason */
  end(reason) {
    this.#worker.terminate();
    for (const waiter of this.#waiting.values()) waiter.reject(new Crash(reason, Boolean(waiter.begun)));
    this.#waiting.clear();
    if (!this.#running) return;
    this.#running = false;
    this.#onLost();
  }

  /** @param {object} request @param {SendOptions} options */
  #post(request, { input, onNews }) {
    const id = ++this.#lastId;
    // A worker that the browser has ended says nothing, so silence is the only sign.
    if (this.#running && this.#waiting.size === 0) {
      const isSilent = () => this.#waiting.has(id) && !this.#waiting.get(id)?.begun;
      setTimeout(() => isSilent() && this.end("The engine stopped answering."), patienceMs);
    }
    /** @type {Promise<any>} */
    const reply = new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject, onNews }));
    this.#worker.postMessage({ id, request, input });
    return { id, reply };
  }

  /** @param {News & {id: number, value?: unknown, error?: string, fatal?: boolean}} message */
  #receive(message) {
    const waiter = this.#waiting.get(message.id);
    if (!waiter) return;
    waiter.begun = true;
    if (message.fatal) return this.end(String(message.error));
    if (!("value" in message || "error" in message)) return waiter.onNews?.(message);
    this.#waiting.delete(message.id);
    if ("error" in message) waiter.reject(new Error(message.error));
    else waiter.resolve(message.value);
  }
}
