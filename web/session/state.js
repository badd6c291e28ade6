// What the page shows of the open session. Only queue.js replaces it.
import { computed, signal } from "@preact/signals";
import { emptyTimeline, scriptsOf } from "./timeline.js";

/** @import { NamedFile, Result, Scene } from "../engine/types" */
/** @import { Work } from "./saved/store.js" */
/** @import { Focus } from "./focus.js" */
/** @import { Timeline } from "./timeline.js" */

/**
 * @typedef {object} Session
 * @property {string} name
 * @property {Timeline} timeline
 * @property {NamedFile[]} files those that the next COPY or SOURCE can read
 * @property {Work} [work] where it is saved, once it holds anything of the user's own
 * @property {Outcome} outcome
 * @property {Focus} followed where the last script left the stage
 * @property {Focus} focus where they are now
 * @property {Scene} [scene]
 * @property {Remote} [remote] set if the cluster is a server's. Its timeline is then only a transcript: others change
 * that cluster too, and nothing can be undone
 */

/** @typedef {{run(before: Session, script: string, quiet: boolean): Promise<Session>}} Remote */

/** Of the last script. A quiet one is not animated, a replayed one has been seen before, and `event` is where the
 * event cursor starts. `filmed` names a server's film, and the results that it covers.
 * @typedef {{results: Result[], quiet: boolean, replayed?: boolean, event?: number, resume?: Resume,
 *   filmed?: {session: string, results: Result[]}}} Outcome */

/** Where a script plays on from: `at` microseconds into the race that has this many `later` commands after it.
 * @typedef {{later: number, at: number, stopped?: boolean}} Resume `stopped` shows that moment without playing */

/** @param {string} name @returns {Session} */
export const emptySession = (name) => ({
  name,
  timeline: emptyTimeline,
  files: [],
  outcome: { results: [], quiet: true },
  followed: {},
  focus: {},
});

export const session = signal(emptySession(""));

export const isRemote = computed(() => Boolean(session.value.remote));
export const timeline = computed(() => session.value.timeline);
/** Every script from the empty cluster to the present one. */
export const history = computed(() => scriptsOf(timeline.value));
export const files = computed(() => session.value.files);
export const outcome = computed(() => session.value.outcome);
export const focus = computed(() => session.value.focus);
/** How far a long script has come, from 0 to 1. */
export const runProgress = signal(/** @type {number | undefined} */ (undefined));
export const isWorking = computed(() => runProgress.value !== undefined);
/** Whether the page is sending one second of traffic after another. */
export const trafficPlaying = signal(false);
/** Why the engine could not do what was last asked of it. Failed commands are results, not this. */
export const breakdown = signal("");

/** Everything that happened during the last command. */
export const allEvents = computed(() => outcome.value.results.at(-1)?.events ?? []);
/** How many of those events are shown, while someone is stepping through them. */
export const eventCursor = signal(/** @type {number | undefined} */ (undefined));

/** The cluster as it is after the last command. What the pictures show may be an earlier moment. */
export const scene = computed(() => session.value.scene);
/** Two tables that are drawn together, or none. */
export const compared = signal(/** @type {string[]} */ ([]));
