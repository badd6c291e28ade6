// A row is drawn this way everywhere: its clustering values in grey, and then one box for each other column.
import "./card.css";
import { classes, count, duration } from "../../ui/format.js";
import { is } from "../../ui/spotlight.js";
import { brief, cellText, countdown, deletionText } from "./shape.js";

/** @import { Cell, Entry } from "../../engine/types" */
/** @import { Shape } from "./shape.js" */

const meanings = {
  live: "A value",
  expiring: "A value with a time to live (TTL)",
  expired: "A value whose time to live has ended. It now works like a tombstone",
  tombstone: "A tombstone: a record that something was deleted",
  shadowed: "Still stored, but hidden by a newer write or deletion",
};

/** @param {Cell} cell */
function explain(cell) {
  const { state, seconds, timestamp, only, shards = [] } = cell;
  const grace = seconds >= 0 ? `Compaction may purge it in ${duration(seconds)}.` : "Compaction may purge it now.";
  const time = { expiring: `It expires in ${duration(seconds)}.`, expired: grace, tombstone: grace }[String(state)];
  const part = only && `It applies only to ${only}.`;
  return [cell.value, `${meanings[state]}.`, part, time, `Timestamp ${timestamp}`, ...shards]
    .filter(Boolean)
    .join("\n");
}

/** The grid that a card's heads and rows share. @param {Shape} shape */
export const tracksOf = ({ tracks, hidden }) => ({
  "--tracks": tracks.map(({ width }) => `minmax(0, ${width}fr)`).join(" ") + (hidden ? " 1.8em" : "") || "1fr",
});

/** @param {{shape: Shape}} props */
export const Heads = ({ shape: { tracks, hidden } }) => (
  <div class="row-heads">
    {tracks.map(({ column: { name, role, descending } }) => (
      <span key={name} title={name} data-is={is("column", name, role === "clustering" && "clustering")}>
        {name}
        {role === "clustering" && (descending ? " ↓" : " ↑")}
      </span>
    ))}
    {hidden > 0 && <span title={`${hidden} more columns are not shown`}>+{hidden}</span>}
  </div>
);

/** @param {{cell: Cell, text?: string, note?: string, words?: (string | false)[]}} props `note` takes the place of the
 * countdown and of the count of cells left out */
export const Value = ({ cell, text = cellText(cell), note, words = [] }) => (
  <span
    class={classes("value", cell.state, cell.clears && "clears")}
    title={explain(cell)}
    data-is={is("cell", cell.state, cell.column, ...words)}
  >
    <span class="value-text" translate={false}>
      {text}
    </span>
    {note && <small>{note}</small>}
    {note === undefined && countdown(cell) && <small>TTL {countdown(cell)}</small>}
    {note === undefined && cell.more ? <small>+{cell.more}</small> : null}
  </span>
);

/**
 * @param {{entry: Entry, shape: Shape, fate?: string, thing?: string, from?: string, overwrote?: number}} props
 * `fate` is what the last request did with it, and `thing` and `from` name it for useMotion
 */
export function Row({ entry, shape, fate, thing, from, overwrote }) {
  const { kind, values, cells, deletion, marker } = entry;
  const marks = { "data-fate": fate, "data-thing": thing, "data-from": from };
  if (kind !== "row") {
    return (
      <div class="row whole" data-is={is(kind === "static" ? "static" : `${kind}-tombstone`)} {...marks}>
        {deletion && <Value cell={deletion} text={deletionText(entry)} />}
        {kind === "static" && <small>static</small>}
        {cells.map((cell, i) => (
          <Value key={i} cell={cell} text={`${cell.column}: ${cellText(cell)}`} />
        ))}
      </div>
    );
  }
  const keys = shape.tracks.filter(({ column }) => column.role === "clustering");
  const stamp = cells.length > 0 && deletion ? deletion : marker;
  return (
    <div class="row" data-is={is("row", ...values, fate)} {...marks}>
      {keys.map(({ column }, i) => (
        <span
          key={column.name}
          class={classes("value clustering-value", stamp?.state !== "live" && stamp?.state)}
          title={stamp ? `${values[i]}\nThe row itself: ${explain(stamp)}` : values[i]}
          data-is={is("clustering", column.name, values[i])}
        >
          <span class="value-text">{brief(values[i])}</span>
        </span>
      ))}
      {deletion && cells.length === 0 ? (
        <span class="slot rest" style={{ gridColumnStart: keys.length + 1 }}>
          <Value cell={deletion} text={deletionText(entry)} words={values} />
        </span>
      ) : (
        shape.tracks.slice(keys.length).map(({ column }) => <Slot key={column.name} entry={entry} name={column.name} />)
      )}
      {overwrote && <Overwrote rows={overwrote} />}
    </div>
  );
}

/** @param {{rows: number}} props */
const Overwrote = ({ rows }) => (
  <b class="row-overwrote" data-is="collision" title={`It overwrote ${count(rows, "row")} with the same primary key.`}>
    <span>overwrote </span>
    {rows}
  </b>
);

/** @param {{entry: Entry, name: string}} props */
function Slot({ entry, name }) {
  const cells = entry.cells.filter(({ column }) => column === name);
  return (
    <span class="slot" data-column={name}>
      {cells.map((cell, i) => (
        <Value key={i} cell={cell} words={entry.values} />
      ))}
      {cells.length === 0 && (
        <span class="value absent" title="Nothing is stored here." data-is={is("absent", name, ...entry.values)}>
          <span class="visually-hidden">no cell</span>
        </span>
      )}
    </span>
  );
}
