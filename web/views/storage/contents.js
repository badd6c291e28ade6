// What each place in a node holds, as lines that say where they came from and what the command did with them.
import { fateOn, requestOf } from "../cue.js";
import { trimmed } from "./lines.js";
import { thingOf } from "./Sheet.jsx";

/** @import { Box, Entry, Event, Scene, Storage } from "../../engine/types" */
/** @import { Cue } from "../cue.js" */
/** @import { Line } from "./lines.js" */

/** Rows say more than a bar does, up to this many partitions in an SSTable. */
const mostPartitionsAsRows = 12;

/** Oldest first. @param {Storage} storage */
export const filesOf = ({ groups }) =>
  groups.flatMap(({ sstables }) => sstables).sort((a, b) => Number(!a.repaired) - Number(!b.repaired) || a.id - b.id);

/** Whether the SSTables are too many or too large to show as rows. @param {Storage} storage */
export const isCrowded = (storage) => filesOf(storage).some(({ runs, count }) => !runs || count > mostPartitionsAsRows);

/** @param {Entry} entry */
const stampsOf = ({ cells, marker, deletion }) => [...cells, marker, deletion].flatMap((stamp) => stamp ?? []);

/** A line is named by its newest write too, so that an update arrives as a new line does. @param {Entry} entry */
const nameOf = (entry) => `${entry.id}@${Math.max(...stampsOf(entry).map(({ timestamp }) => Number(timestamp)))}`;

/** @param {Pick<Box, "runs">} box @returns {(Line & {write: number})[]} */
export const linesOf = ({ runs = [] }) =>
  runs.flatMap((pin) =>
    pin.entries.map((entry) => ({ pin, entry: trimmed(entry), name: nameOf(entry), write: pin.id })),
  );

/** The events so far that are about the node and table on show. @param {Scene} scene @param {Event[]} events */
export const eventsIn = ({ storage, query }, events) =>
  events.filter(({ node, table }) => node === storage.node && (table ?? query.table) === query.table);

/** The latest read's event about each SSTable. @param {Event[]} events */
export const visitsOf = (events) =>
  new Map(
    events
      .filter(({ kind }) => kind === "read-sstable" || kind === "skip-sstable")
      // A read of several partitions may skip a file for one and read it for another.
      .sort((a, b) => Number(a.kind === "read-sstable") - Number(b.kind === "read-sstable"))
      .map((event) => [event.sstable, event]),
  );

/** @param {Scene} scene @param {Cue} cue */
export function contentsOf(scene, cue) {
  const { node, commitLog, memtable } = scene.storage;
  const events = eventsIn(scene, cue.seen);
  const request = requestOf(cue.seen, scene.query.table ?? "");
  const visits = visitsOf(events);
  const appended = events.filter(({ kind }) => kind === "append").length;
  const writes = (commitLog.runs ?? []).map(({ id }) => id);
  const fresh = writes.slice(Math.max(writes.length - appended, 0));

  /** @param {Line} line @param {boolean} wasRead @param {boolean} takesWrites */
  function fateOf({ pin, entry }, wasRead, takesWrites) {
    const fate = fateOn(request, node, pin.key, entry.id);
    if (fate === "written") return takesWrites ? fate : undefined;
    return wasRead && stampsOf(entry).some(({ state }) => state !== "shadowed") ? fate : undefined;
  }

  const log = linesOf(commitLog).map((line) => ({
    ...line,
    name: `${line.name} ${line.write}`,
    from: "door",
    fate: fresh.includes(line.write) ? "written" : undefined,
  }));
  const inMemory = linesOf(memtable).map((line) => {
    const write = log.findLast(({ pin, entry }) => pin.key === line.pin.key && entry.id === line.entry.id);
    const wasRead = events.some(({ kind }) => kind === "read-memtable");
    return { ...line, from: write ? thingOf("log", write) : "door", fate: fateOf(line, wasRead, true) };
  });
  const files = filesOf(scene.storage).map((box) => {
    const sources = box.mergedFrom?.map((id) => `file ${id}`) ?? ["memtable"];
    const lines = linesOf(box).map((line) => ({
      ...line,
      from: [...sources.map((place) => thingOf(place, line)), ...sources].join("|"),
      fate: fateOf(line, visits.get(box.id)?.kind === "read-sstable", false),
    }));
    return { box, lines };
  });
  return { events, visits, log, memtable: inMemory, files };
}
