// What a compaction does with one line, in one sentence. Every verdict and reason in it is the engine's.
import { list } from "../../ui/format.js";
import { brief, cellText } from "../rows/shape.js";

/** @import { InputVersion, Merge, Step } from "../../engine/inspection" */

/** @param {number[]} ids */
export const sstables = (ids) =>
  ids.length > 6 ? `${ids.length} SSTables` : `SSTable${ids.length === 1 ? "" : "s"} ${list(ids.map(String))}`;

/** @param {Merge} merge */
export const openingSentence = ({ inputs }) =>
  `Compaction reads ${sstables(inputs)}${inputs.length > 1 ? " together" : ""}, row by row, in sorted order.`;

/** @param {Step} step */
function subjectOf({ kind, values, short }) {
  const key = short.replaceAll("|", " · ");
  if (kind === "range") return `Rows ${values[0]}`;
  if (kind === "row") return `Row ${values.length ? values.map(brief).join(", ") : key}`;
  return kind === "static" ? `Static cells of ${key}` : `Partition ${key}`;
}

/** @param {InputVersion} version */
function nameOf(version) {
  const { kind, column, deletes, clears, state } = version;
  if (kind === "marker") return "the row marker";
  if (kind !== "cell") return `the ${kind} tombstone`;
  if (deletes) return `the tombstone ${clears ? "that cleared" : "in"} ${column}`;
  return state === "expired" ? `the expired ${column}` : `${column} ${cellText(version)}`;
}

/** @param {Step} step */
function verdictOf({ versions, shares }) {
  // A row marker, or the tombstone that clears a collection, is told only if nothing else has that fate.
  const telling = versions.toSorted(
    (a, b) => Number(a.kind === "marker" || Boolean(a.clears)) - Number(b.kind === "marker" || Boolean(b.clears)),
  );
  const fated = (/** @type {string[]} */ ...fates) => telling.filter(({ fate }) => fates.includes(fate));
  const [losers, [purged], [held]] = [fated("shadowed", "disowned"), fated("purged"), fated("grace", "overlap")];
  const isPlain = (/** @type {InputVersion | undefined} */ version) =>
    version && version.kind !== "marker" && !version.clears;
  const [loser] = losers;
  const tombstone = purged
    ? `${nameOf(purged)} is purged (${purged.why})`
    : held && `${nameOf(held)} is kept (${held.why})`;
  if (isPlain(loser)) {
    const isRival = (/** @type {InputVersion} */ { column, path }) => column === loser.column && path === loser.path;
    const others = losers.some((other) => other !== loser && isPlain(other))
      ? ", like the other cells with a line through them"
      : "";
    const dropped = `${nameOf(loser)} of SSTable ${loser.input} is dropped`;
    const winner = fated("kept").find(isRival);
    if (isPlain(purged ?? held)) return `${dropped}, and ${tombstone}`;
    if (!winner || winner.shards) return `${dropped}${others} (${loser.why})`;
    return `${nameOf(winner)} of SSTable ${winner.input} is copied. ${cellText(loser)} is dropped${others} (${loser.why})`;
  }
  if (tombstone && (isPlain(purged ?? held) || fated("kept").length === 0)) return tombstone;
  const copied = shares.filter(({ copied }) => copied).map(({ input }) => input);
  if (copied.length === 0) return `nothing is copied (${versions[0].why})`;
  if (copied.length > 1) return `${sstables(copied)} each hold a part, and the parts are joined`;
  return shares.length > 1
    ? `it is copied from ${sstables(copied)}`
    : `only ${sstables(copied)} holds it, so it is copied`;
}

/** @param {Step} step */
export const stepSentence = (step) => `${subjectOf(step)}: ${verdictOf(step)}.`;
