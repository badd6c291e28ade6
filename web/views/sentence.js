// The one sentence under the picture. For the ordinary course of a request it uses only words that the picture shows.
import { byNodeNumber, count, grouped, latency, list as listOf } from "../ui/format.js";
import { hasDelays, isRequest } from "./cue.js";
import { keyText } from "./rows/Card.jsx";

/** @import { Event, Result, Scene } from "../engine/types" */
/** @import { Cue } from "./cue.js" */

/** @typedef {"plain" | "inside" | "detailed"} Manner "detailed" tells everything in the engine's words. "inside" tells
 * each event so, and ends with what the open node did */

/** A request with any other kind of event is told in the engine's fuller words. */
const ordinary = `route sweep message append apply read-memtable read-sstable skip-sstable merge slice answer
  done`.split(/\s+/);

/** Nodes in the order of their numbers. @param {string[]} nodes */
const list = (nodes) => listOf(nodes.toSorted(byNodeNumber));

/** @param {Event[]} events @param {"node" | "to"} [end] */
const nodesOf = (events, end = "node") => [...new Set(events.map((event) => event[end] ?? ""))];

/** @param {string[]} nodes @param {string} one @param {string} many */
const they = (nodes, one, many) => `${list(nodes)} ${nodes.length === 1 ? one : many}`;

/** @param {Scene} scene */
function rangeSentence({ cluster, partition }) {
  if (!partition) return undefined;
  const others = partition.replicas.map(({ node }) => node).filter((node) => node !== partition.owner);
  const copies = others.length ? ` The other ${others.length > 1 ? "copies are" : "copy is"} on ${list(others)}.` : "";
  if (cluster.partitioner !== "sha256-mod") return `The token is in a range that ${partition.owner} owns.${copies}`;
  return `The token's remainder chooses the node ${partition.owner}.${copies}`;
}

/** @param {Event[]} now */
function sendSentence(now) {
  const requests = now.filter(isRequest);
  const to = (/** @type {string} */ verb) =>
    nodesOf(
      requests.filter((request) => request.verb === verb),
      "to",
    );
  const [writes, data, digests, scans] = ["write", "data", "digest", "scan"].map(to);
  if (requests.some(({ lost }) => lost)) return requests.find(({ lost }) => lost)?.text;
  if (writes.length) return `The write travels to ${list(writes)}.`;
  if (scans.length) return `The query does not name a partition, so the read asks ${list(scans)}.`;
  if (!data.length) return undefined;
  const others = digests.length ? `, and ${list(digests)} for a digest of them` : "";
  return `The read asks ${list(data)} for the rows${others}.`;
}

/** Either the client has its answer while some messages are late, or it waits for them.
 * @param {Event[]} now @param {Event[]} seen */
function waitSentence(now, seen) {
  if (now[0].kind === "late") return seen.findLast(({ kind }) => kind === "answer")?.text;
  const waited = Math.round(((now[0].at_us ?? 0) - (seen.at(-1)?.at_us ?? 0)) / 1000);
  return `${now[0].to} waits ${grouped(waited)} ms for ${list(nodesOf(now))}.`;
}

/** @param {Event[]} now */
function workSentence(now) {
  const [applied, merges] = ["apply", "merge"].map((kind) => now.filter((event) => event.kind === kind));
  const hint = now.find(({ kind }) => kind.startsWith("hint"));
  const what = applied[0]?.rows?.length === 1 ? "the row in its place in the partition" : "the write in the partition";
  if (applied.length) return `${they(nodesOf(applied), "puts", "put")} ${what}.${hint ? ` ${hint.text}` : ""}`;
  if (!merges.length) return undefined;
  const total = (/** @type {"count" | "kept"} */ field) => merges.reduce((sum, merge) => sum + (merge[field] ?? 0), 0);
  const thrown = total("count") - total("kept");
  const nodes = nodesOf(merges);
  const reads = `${they(nodes, "reads", "read")} ${count(total("count"), "row")}${nodes.length > 1 ? " in total" : ""}`;
  return thrown ? `${reads}, and ${count(thrown, "row is", "rows are")} discarded.` : `${reads}.`;
}

/** What the node that is open did, in the words of its own picture. @param {Event[]} events @param {Scene} scene */
function nodeSummary(events, { query: { node, table } }) {
  const own = events.filter((event) => event.node === node && (event.table ?? table) === table);
  const done = (/** @type {string} */ kind) => own.filter((event) => event.kind === kind);
  const [isLogged, isApplied, isRead] = ["append", "apply", "merge"].map((kind) => done(kind).length > 0);
  if (isApplied && isRead) return undefined;
  if (isApplied) return `${node} added the write to ${isLogged ? "its commit log and " : ""}its memtable.`;
  const [read, skipped] = ["read-sstable", "skip-sstable"].map((kind) => new Set(done(kind).map((at) => at.sstable)));
  const places = [done("read-memtable").length > 0 && "its memtable", read.size > 0 && count(read.size, "SSTable")];
  if (!isRead || !places.some(Boolean)) return undefined;
  const unread = [...skipped].filter((sstable) => !read.has(sstable)).length;
  const rest = unread ? ` It skipped ${count(unread, "SSTable")}.` : "";
  return `${node} read ${places.filter(Boolean).join(" and ")}.${rest}`;
}

/** @param {Result} result @param {Scene} scene @param {boolean} inside */
function plainSummary({ events = [], stats, rows }, scene, inside) {
  const { partition, cluster } = scene;
  const routes = events.filter(({ kind }) => kind === "route");
  const isOrdinary = events.every(({ kind, lost, verb }) => ordinary.includes(kind) && !lost && verb !== "prepare");
  if (!stats?.nodes.length || !isOrdinary) return undefined;
  if (inside) return nodeSummary(events, scene);
  if (events.some(({ kind }) => kind === "merge" || kind === "sweep")) {
    const opened = `The read asked ${list(stats.nodes)}, and opened ${count(stats.partitions, "partition")}.`;
    const returned = grouped((rows ?? []).length);
    // The count is that of the node that read the most.
    const reader = stats.nodes.length > 1 ? "One node" : stats.nodes[0];
    const waste = stats.tombstones ? ` ${reader} also read ${count(stats.tombstones, "tombstone")}.` : "";
    return `${opened} It read ${count(stats.rows_scanned, "row")} and returned ${returned}.${waste}`;
  }
  if (cluster.consistency !== "ONE" || routes.length !== 1 || routes[0].key !== partition?.key) return undefined;
  return partition && `The write went to the partition ${keyText(partition)} on ${list(stats.nodes)}.`;
}

/** @param {Event} answer */
function answerSentence({ node, at_us = 0, replicas }) {
  const early = replicas ? `, without waiting for ${list(replicas)}` : "";
  return `${node} answered after ${latency(at_us)} of model time${early}.`;
}

/** A statement without a batch log keeps the writes that it sent before the one that failed. @param {Event[]} events */
function unavailableSentence(events) {
  const ownKeys = new Set(events.filter(({ kind }) => kind === "route").map(({ key }) => key));
  return events.some(({ kind, key }) => kind === "apply" && ownKeys.has(key))
    ? "Too few replicas can be reached, so the request fails. But some of its writes were already applied."
    : "Too few replicas can be reached, so the request is refused.";
}

/** @param {Result} result @param {Scene} scene @param {Manner} manner */
function summary(result, scene, manner) {
  const { events = [], error, text } = result;
  // When every node did the same thing, the one that is open speaks for them.
  const last = events.findLast(({ kind }) => kind !== "answer");
  // A node that starts or stops may also compact, but that is not what the command was for.
  const state = manner === "plain" && last?.kind === "compact" && events.findLast(({ kind }) => kind === "state");
  const told =
    events.findLast(({ kind }) => kind === "done" || kind === "timeout") ??
    events.findLast(({ kind, node }) => kind === last?.kind && node === scene.query.node) ??
    last;
  if (error && !result.command) return `${error.message}.`;
  if (error?.class === "Unavailable") return unavailableSentence(events);
  if (error?.class === "ReadFailure") return "A replica could not finish the read, so the query failed.";
  if (error) return told?.text ?? "The command was refused, and nothing changed.";
  if (state) return state.text;
  const answer = events.findLast(({ kind }) => kind === "answer");
  if (answer && hasDelays(scene) && !result.race && manner !== "inside") return answerSentence(answer);
  const plain = manner === "detailed" ? undefined : plainSummary(result, scene, manner === "inside");
  return plain ?? told?.text ?? (text && !text.trim().includes("\n") ? text : "Done.");
}

/** @param {Cue} cue @param {Scene} scene @param {Manner} manner */
export function sentenceOf({ phase, seen, now, result, work = 0, sentence }, scene, manner) {
  if (sentence) return sentence;
  if (phase === "before" || !result) return "";
  if (phase === "rest") return summary(result, scene, manner);
  if (phase === "lapse") return `The command is ${Math.round(work * 100)}% done. It is shown at high speed.`;
  const own = now.findLast(({ node }) => node === scene.query.node) ?? now[now.length - 1];
  /** @type {Partial<Record<Cue["phase"], () => string | undefined>>} */
  const plain = {
    key: () => scene.partition && `The command gives the partition key ${keyText(scene.partition)}.`,
    token: () => "A hash function turns the key into a number, which is called the token.",
    range: () => rangeSentence(scene),
    send: () => sendSentence(now),
    work: () => workSentence(now),
    wait: () => waitSentence(now, seen),
    reply: () => "The answer comes back.",
  };
  return (manner === "plain" ? plain[phase]?.() : undefined) ?? own.text;
}
