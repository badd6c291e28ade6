import { bytes, count } from "../../ui/format.js";
import { KeyDiagram } from "../../views/KeyDiagram.jsx";
import { keyOf } from "./plan.js";

/** @import { Column, Rehearsal, Tally } from "./types" */

/** @param {{error?: {message: string, hint?: string}}} props */
export const Refusal = ({ error }) => (
  <p class="import-note bad" role="alert">
    <b>{error?.message}.</b> {error?.hint}
  </p>
);

/** What the import would do, as the engine found by rehearsing it. @param {Rehearsal & {columns: Column[], partial: boolean}} props */
export function Forecast({ tally, results, columns, partial }) {
  const { error, warnings } = results[results.length - 1];
  if (!tally.finished) return <Refusal error={error} />;
  const { partition, clustering } = keyOf(columns);
  const key = [
    ...partition.map(({ name }) => ({ name, role: "partition" })),
    ...clustering.map(({ name, role }) => ({ name, role: "clustering", descending: role === "descending" })),
  ];
  const badLines = (tally.badRows ?? []).map(({ line, reason }) => `Line ${line}: ${reason}`);
  if (tally.rejected > badLines.length) badLines.push(`… and ${count(tally.rejected - badLines.length, "more row")}.`);
  return (
    <>
      <KeyDiagram parts={key} explained />
      <p role="status">
        {partial && "From the start of the file: "}
        <b>{count(tally.rows, "row")}</b> in <b>{count(tally.partitions, "partition")}</b>.{" "}
        {tally.tombstones > 0 &&
          `${count(tally.tombstones, "empty field")} would be written as ${tally.tombstones === 1 ? "a tombstone" : "tombstones"}. `}
        {tally.clash ? (
          <span class="import-note bad">
            <b>{count(tally.overwritten, "row")} would be overwritten</b> because a later row has the same key, such as
            line {tally.clash[0]} by line {tally.clash[1]}. Add a clustering column that tells them apart.
          </span>
        ) : (
          "No row overwrites another."
        )}
      </p>
      {error && (
        <details class="import-note warn">
          <summary>{count(tally.rejected, "bad row")} would not be imported</summary>
          <pre>{badLines.join("\n")}</pre>
          {error.hint}
        </details>
      )}
      {warnings?.map((warning) => (
        <p key={warning} class="import-note warn">
          {warning}
        </p>
      ))}
      <Sizes tally={tally} />
    </>
  );
}

/** @param {number} size the class of Tally.sizes */
const sizeLabel = (size) =>
  size ? [size > 1 ? 10 ** (size - 1) + 1 : 2, 10 ** size].map((n) => n.toLocaleString("en")).join("–") : "1";

/** @param {{tally: Tally}} props */
function Sizes({ tally: { sizes, largest } }) {
  if (!sizes || !largest || largest[0].rows === 1) return null;
  const spread = sizes.map((n, size) => ({ label: sizeLabel(size), n })).slice(sizes.findIndex(Boolean));
  return (
    <div class="import-sizes">
      <Bars
        title="Rows in the largest partitions"
        bars={largest.map((p) => ({ label: p.key, n: p.rows, detail: `${bytes(p.bytes)} of values` }))}
      />
      <Bars title="Partitions, by their number of rows" bars={spread} />
    </div>
  );
}

/** @param {{title: string, bars: {label: string, n: number, detail?: string}[]}} props */
function Bars({ title, bars }) {
  const most = Math.max(...bars.map(({ n }) => n));
  return (
    <figure aria-label={title}>
      <figcaption class="quiet">{title}</figcaption>
      {bars.map(({ label, n, detail }, i) => (
        <div key={i} class="import-bar" style={{ "--share": n / most }} title={detail && `${label}: ${detail}`}>
          <span class="clipped" translate={false}>
            {label}
          </span>{" "}
          {n.toLocaleString("en")}
        </div>
      ))}
    </figure>
  );
}
