// What the page can ask of the engine.
import { send } from "./connection.js";

export { answerElsewhere, loaded, loadFailure, loadProgress, restarts } from "./connection.js";
export { Cancelled, Crash } from "./line.js";

/** @import { Film, NamedFile, Query, Recorded, Result, Scene, Trimmed } from "./types" */
/** @typedef {(fraction: number) => void} Progress */
/** @typedef {{files?: NamedFile[], signal?: AbortSignal}} RunOptions */

/**
 * @param {{session: string, script: string, quiet?: boolean, record?: boolean, split?: boolean,
 *   purpose?: "trim" | "export"}} request
 * @param {Progress | undefined} onProgress @param {RunOptions} options
 * @returns {Promise<{results: Result[], steps: Recorded[], written: NamedFile[], trimmed: Trimmed}>}
 */
async function run(request, onProgress, { files, signal }) {
  /** @type {Result[]} */
  const results = [];
  /** @param {import("./line.js").News} news */
  function onNews(news) {
    for (const row of news.rows ?? []) results.at(-1)?.rows?.push(row);
    for (const result of news.results ?? []) results.push(result);
    if (news.progress !== undefined) onProgress?.(news.progress);
  }
  return { ...(await send({ op: "run", ...request, files }, { onNews, signal })), results };
}

/** Each call names a session: a cluster of its own, made on first use. */
export const engine = {
  /**
   * A script that is cancelled leaves its session half done, to be discarded or rewound.
   * @param {string} session @param {string} script @param {boolean} quiet @param {Progress} [onProgress]
   * @param {RunOptions} [options]
   */
  run: async (session, script, quiet, onProgress, options = {}) =>
    (await run({ session, script, quiet }, onProgress, options)).results,
  /**
   * Runs a script and takes checkpoints: one a command if it is short and not quiet, and otherwise one in all.
   * @param {string} session @param {string} script @param {boolean} quiet @param {Progress} onProgress
   * @param {RunOptions} options
   */
  record: (session, script, quiet, onProgress, options) =>
    run({ session, script, quiet, record: true, split: !quiet }, onProgress, options),
  /**
   * Replays steps that read no file, and gives none of their results. Only some get a checkpoint.
   * @param {string} session @param {string[]} scripts @param {(step: Recorded) => void} onStep
   * @param {Progress} onProgress @param {AbortSignal} signal
   */
  catchUp(session, scripts, onStep, onProgress, signal) {
    /** @param {import("./line.js").News} news */
    function onNews({ steps = [], progress }) {
      steps.forEach(onStep);
      if (progress !== undefined) onProgress(progress);
    }
    return send({ op: "catch-up", session, scripts }, { onNews, signal });
  },
  /** @param {string} session @param {object} query @param {{onProgress?: Progress, signal?: AbortSignal}} [effort] */
  measure: (session, query, { onProgress, signal } = {}) =>
    send(
      { op: "measure", session },
      { input: JSON.stringify(query), signal, onNews: ({ progress }) => progress && onProgress?.(progress) },
    ),
  /**
   * The least of a script and its files that does what they do to the session's cluster, which stays as it is.
   * @param {string} session @param {string} script @param {Progress} onProgress @param {RunOptions} options
   * @returns {Promise<Trimmed>}
   */
  async trim(session, script, onProgress, options) {
    const { trimmed, written } = await run({ session, script, purpose: "trim" }, onProgress, options);
    const files = trimmed.files.map((file) => ({ ...written.find(({ name }) => name === file.name), ...file }));
    return { ...trimmed, files };
  },
  /** Adds a script to the CQL that the request "export" then gives.
   * @param {string} session @param {string} script @param {Progress} onProgress @param {RunOptions} options */
  addToExport: (session, script, onProgress, options) =>
    run({ session, script, purpose: "export" }, onProgress, options),
  /** Goes back to the last of these checkpoints that is still kept, and says how many steps that covers.
   * @param {string} session @param {number[]} checkpoints @returns {Promise<number>} */
  rewind: (session, checkpoints) => send({ op: "rewind", session, checkpoints }),
  /** @param {string} session @param {Query} query @returns {Promise<Scene>} */
  view: (session, query) => send({ op: "view", session, query }),
  /** The film of the session's last script, unless that was quiet. @param {string} session
   * @returns {Promise<Film | undefined>} */
  film: async (session) => (await send({ op: "film", session })) ?? undefined,
  /** @param {string} session @param {number} still of its film @param {Query} query @returns {Promise<Scene | undefined>} */
  viewStill: (session, still, query) => send({ op: "view-still", session, still, query }),
  /** @param {string} session @returns {Promise<void>} */
  discard: (session) => send({ op: "discard", session }),
  /** Any other request that the worker or wasm/internal/host knows.
   * @param {{op: string} & Record<string, unknown>} request @param {string | Blob} [input] a script or a file */
  call: (request, input) => send(request, { input }),
};
