// Saved work in the browser's database. Steps and files are written once each, so a save costs only what is new.
import { openDB, unwrap } from "idb";
import { blobsOf } from "../timeline.js";
import { readHead, readWork } from "./records.js";
import { upgradeStep } from "./upgradeStep.js";

/** @import { NamedFile } from "../../engine/types" */
/** @import { Step, Timeline } from "../timeline.js" */
/** @import { Head } from "./records.js" */

/** One piece of work, and how much of it this tab knows to be stored.
 * @typedef {{id: string, revision: number, steps: number, hashes: Set<string>}} Work */

const version = 1;
/** Each stored step says which version of the commands it has. The first release's steps do not. */
const commands = 2;
const stores = ["works", "steps", "files"];

/** How long deleted work can be restored. */
export const keptDays = 30;

/** @template T @param {(database: import("idb").IDBPDatabase) => Promise<T>} use */
async function withDatabase(use) {
  const database = await openDB("ringside", version, {
    upgrade(fresh) {
      for (const name of stores) fresh.createObjectStore(name);
    },
  });
  // Holding it open would keep a newer release in another tab from upgrading it.
  return use(database).finally(() => database.close());
}

/** Writes all or nothing.
 * @template T @param {(transaction: import("idb").IDBPTransaction<unknown, string[], "readwrite">) => Promise<T>} write */
const inTransaction = (write) =>
  withDatabase(async (database) => {
    const transaction = database.transaction(stores, "readwrite", { durability: "relaxed" });
    const [outcome] = await Promise.all([write(transaction), transaction.done]).catch((error) => {
      // A request that fails aborts the transaction by itself, but one that throws does not.
      if (!transaction.error) transaction.abort();
      throw error;
    });
    return outcome;
  });

/** @returns {Work} */
export const newWork = () => ({
  id: crypto.getRandomValues(new Uint32Array(3)).join("-"),
  revision: 0,
  steps: 0,
  hashes: new Set(),
});

/** The keys of a piece of work's steps or files. @param {string} id */
const within = (id) => IDBKeyRange.bound([id], [id, []]);
/** @param {NamedFile[]} [files] */
const withoutData = (files = []) => files.map(({ name, hash }) => ({ name, hash }));

/** The work itself or, if another tab has changed it, a new one. @param {Work} work @param {Head | undefined} stored */
const ownCopy = (work, stored) => ((stored?.revision ?? 0) === work.revision ? work : newWork());

/**
 * Brings the stored work up to date. If another tab has changed it, this tab's version is stored beside it, and `work`
 * then names that copy.
 * @param {Work} work @param {string} session @param {Timeline} timeline @param {NamedFile[]} files
 */
export async function save(work, session, timeline, files) {
  const now = await inTransaction(async (transaction) => {
    const { id, revision, steps, hashes } = ownCopy(work, await transaction.objectStore("works").get(work.id));
    const { at, tip } = timeline;
    const blobs = blobsOf(timeline, files);
    const latest = timeline.steps[tip - 1]?.script.slice(0, 200) ?? "";
    const saved = { id, revision: revision + 1, steps: timeline.steps.length };
    /** @type {Head} */
    const head = { ...saved, session, savedAt: Date.now(), latest, at, tip, files: withoutData(files) };
    // Waiting for each record would be slow. If one fails, the whole transaction does.
    unwrap(transaction.objectStore("works")).put(head, id);
    const stepStore = unwrap(transaction.objectStore("steps"));
    for (let i = steps; i < timeline.steps.length; i++) {
      const step = timeline.steps[i];
      stepStore.put({ ...step, commands, files: withoutData(step.files) }, [id, i]);
    }
    for (const [hash, blob] of blobs) {
      if (!hashes.has(hash)) await transaction.objectStore("files").put({ hash, blob }, [id, hash]);
    }
    transaction.commit();
    return { ...saved, hashes: new Set(blobs.keys()) };
  });
  Object.assign(work, now);
}

/** Likewise for the text of an editor. An empty one leaves no record. @param {Work} work @param {string} text */
export async function saveText(work, text) {
  if (!text && !work.revision) return;
  const now = await inTransaction(async (transaction) => {
    const works = transaction.objectStore("works");
    const { id, revision } = ownCopy(work, await works.get(work.id));
    if (!text) return works.delete(id).then(newWork);
    const saved = { id, revision: revision + 1, steps: 0 };
    const latest = text.trim().slice(0, 200);
    await works.put({ ...saved, session: "editor", savedAt: Date.now(), latest, at: 0, tip: 0, files: [], text }, id);
    return saved;
  });
  Object.assign(work, now);
}

/** Copies of the files that can be read. A copy outlives the stored file. @param {any[]} stored */
async function readBlobs(stored) {
  const copies = await Promise.allSettled(
    stored.map(async ({ hash, blob }) => /** @type {const} */ ([hash, await new Response(blob.stream()).blob()])),
  );
  return new Map(copies.flatMap((copy) => (copy.status === "fulfilled" ? [copy.value] : [])));
}

/** What can be read of a piece of work. A damaged one comes back as new work, so that its records stay as they are.
 * @param {string} id */
export const load = (id) =>
  withDatabase(async (database) => {
    const transaction = database.transaction(stores);
    const [stored, keys, steps, data] = await Promise.all([
      transaction.objectStore("works").get(id),
      transaction.objectStore("steps").getAllKeys(within(id)),
      transaction.objectStore("steps").getAll(within(id)),
      transaction.objectStore("files").getAll(within(id)),
    ]);
    if (stored === undefined && steps.length === 0) return undefined;
    const head = readHead(id, stored);
    const blobs = await readBlobs(data);
    const indexOf = (/** @type {any} */ key) => key[1];
    const read = readWork(
      head,
      steps.map((step, i) => [indexOf(keys[i]), step]),
      blobs,
    );
    const history = read.timeline.steps;
    for (const [i, { commands: theirs, ...step }] of /** @type {(Step & {commands?: number})[]} */ (
      history
    ).entries()) {
      history[i] = theirs ? step : await upgradeStep(step);
    }
    const work = { id, revision: head.revision, steps: steps.length, hashes: new Set(blobs.keys()) };
    return { ...read, text: head.text, work: read.damage ? newWork() : work };
  });

/** Newest first, with what has been deleted. */
export const listWorks = () =>
  withDatabase(async (database) => {
    const works = database.transaction("works").store;
    const [ids, stored] = await Promise.all([works.getAllKeys(), works.getAll()]);
    return ids.map((id, i) => readHead(String(id), stored[i])).sort((a, b) => b.savedAt - a.savedAt);
  });

/** Deletes or restores a piece of work. A tab that has it open restores it with its next change.
 * @param {string} id @param {boolean} deleted */
export const setDeleted = (id, deleted) =>
  inTransaction(async (transaction) => {
    const works = transaction.objectStore("works");
    const stored = await works.get(id);
    if (stored !== undefined) await works.put({ ...stored, deletedAt: deleted ? Date.now() : undefined }, id);
  });

/** Frees the space of what was deleted by this time. @param {number} [until] */
export const eraseDeleted = (until = Date.now() - keptDays * 86_400_000) =>
  inTransaction(async (transaction) => {
    const works = transaction.objectStore("works");
    const [ids, stored] = await Promise.all([works.getAllKeys(), works.getAll()]);
    for (const { id, deletedAt = Infinity } of ids.map((id, i) => readHead(String(id), stored[i]))) {
      if (deletedAt > until) continue;
      for (const name of stores) await transaction.objectStore(name).delete(name === "works" ? id : within(id));
    }
  });
