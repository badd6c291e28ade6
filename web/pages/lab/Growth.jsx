import { count, duration } from "../../ui/format.js";
import { LineChart } from "../../views/charts/LineChart.jsx";
import { figure, roughly, size } from "../../views/charts/numbers.js";
import { measure, useAnswer } from "../signals/measure.js";
import { buckets } from "./columns.js";
import { planOf } from "./examine.js";
import { ranges } from "./format.js";
import { Across, letterOf, NumberField } from "./parts.jsx";
import { table } from "./script.js";
import { comparison, edit, editDesign } from "./state.js";
import { trials } from "./trials.js";

/** @import { Projection } from "../../engine/signals" */

const guides = { rows: 100_000, bytes: 100e6, cells: Infinity, nodeBytes: Infinity };
const year = 365 * 86400;
/** The horizons of a projection, and those of them that its table shows. */
const horizons = ["hour", "day", "week", "month", "year"];
const tabled = [1, 3, 4];
/** Below this many live rows for each event, the workload is visibly overwriting or deleting. */
const mostlyKept = 0.9;

export function Growth() {
  const shown = comparison.value;
  const { plan, designs } = shown;
  const sessions = trials.value.map(({ findings }) => (findings?.bound ? findings.session : undefined));
  const { value: projections = [], problem } = useAnswer(
    (effort) =>
      Promise.all(
        sessions.map((session, i) =>
          session ? measure(session, table, "projection", effort, planOf(shown, designs[i])) : undefined,
        ),
      ),
    [sessions.join(), plan],
  );
  /** @param {string} label @param {keyof typeof plan} field @param {number[]} range */
  const input = (label, field, range) => (
    <NumberField
      label={label}
      value={plan[field]}
      range={range}
      onChange={(n) => edit({ plan: { ...plan, [field]: n } })}
    />
  );
  /** @param {string} title @param {string} about @param {(p: Projection, index: number) => import("preact").ComponentChild} cell */
  const line = (title, about, cell) => (
    <Across
      label={title}
      heading={
        <>
          <h3>{title}</h3>
          <p class="quiet">{about}</p>
        </>
      }
    >
      {(_, i) => projections[i] && cell(projections[i], i)}
    </Across>
  );
  return (
    <>
      <section class="across" aria-label="Projection">
        <header>
          <h3>A projection by calculation</h3>
          <p class="quiet">
            The measured sizes are multiplied to match the rate that you enter. These amounts were not run.
          </p>
          <div class="lab-form">
            {input("Events a second", "rate", ranges.rate)}
            {input("Nodes", "nodes", ranges.plannedNodes)}
            {input("Times as many keys as here", "keys", ranges.keys)}
          </div>
        </header>
        <figure class="whole">
          <figcaption>
            <b>Rows in the largest partition, on log scales.</b> If a line never becomes flat, its partition never stops
            growing.
          </figcaption>
          {problem ? <p class="bad">{problem}</p> : <Chart projections={projections} />}
        </figure>
      </section>
      {line(
        "Do partitions stay small enough?",
        "The usual advice is at most 100,000 rows and 100 MB in one partition.",
        (p, i) => (
          <Verdict projection={p} index={i} />
        ),
      )}
      {line("Projected sizes", "Rows, cells and bytes of the largest partition, and the mean data on a node.", (p) => (
        <Sizes projection={p} />
      ))}
      {line(
        "The arithmetic",
        "These figures are for one year. Bytes count live rows in this engine's format. They do not include tombstones, compression, indexes or space for compaction.",
        (p) => (
          <Arithmetic projection={p} />
        ),
      )}
    </>
  );
}

/** Both axes are logarithmic. @param {{projections: (Projection | undefined)[]}} props */
function Chart({ projections }) {
  const series = projections.map((p, i) => ({
    name: letterOf(i),
    class: `design-${i}`,
    points: (p?.horizons ?? []).map(
      ({ seconds, rows }) => /** @type {[number, number]} */ ([Math.log10(seconds), Math.log10(rows)]),
    ),
  }));
  const drawn = series.find(({ points }) => points.length > 0);
  if (!drawn) return <p class="line-chart quiet">Measuring…</p>;
  const highest = Math.max(6, ...series.flatMap(({ points }) => points.map(([, rows]) => rows)));
  const y = Array.from({ length: Math.ceil(highest / 3) + 1 }, (_, i) => ({ at: 3 * i, label: roughly(1000 ** i) }));
  const x = drawn.points.map(([at], i) => ({ at, label: horizons[i] }));
  const guide = { at: Math.log10(guides.rows), label: "100K guide" };
  return (
    <LineChart
      label="Projected rows in the largest partition, from an hour to a year"
      series={series}
      x={x}
      y={y}
      guide={guide}
    />
  );
}

/** @param {{projection: Projection, index: number}} props */
function Verdict({ projection: { bound, life, horizons: ahead, bucket, shards }, index }) {
  const design = comparison.value.designs[index];
  const over = ahead.findIndex((horizon) => horizon.over);
  const stops = {
    nothing: "✗ Unbounded: a partition never stops growing.",
    bucket: `✓ The bucket starts a new partition after ${duration(life)}.`,
    ttl: `✓ Rows expire after ${duration(life)}, but their tombstones stay until a compaction.`,
    key: "✓ In this run, every partition stopped growing.",
  };
  const change = { bucket: bucket / 3600, shards: shards * design.shards };
  return (
    <div class="outcome">
      <p class={bound === "nothing" ? "bad" : "good"}>{stops[bound]}</p>
      <p class={over < 0 ? "good" : "bad"}>
        {over < 0
          ? "✓ Within the advised limits for a year."
          : `✗ Over the advised limits within ${over ? "a" : "an"} ${horizons[over]}.`}
      </p>
      {bucket > 0 && change.shards > ranges.shards[1] && (
        <p>Even a bucket of one hour would need {count(change.shards, "shard")}. Add a column to the partition key.</p>
      )}
      {bucket > 0 && change.shards <= ranges.shards[1] && (
        <button type="button" class="button" onClick={() => editDesign(index, change)}>
          Suggested: bucket by {buckets[change.bucket]}
          {change.shards > 1 && `, in ${change.shards} shards`}
        </button>
      )}
    </div>
  );
}

/** @param {{projection: Projection}} props */
function Sizes({ projection: { horizons: ahead } }) {
  /** @param {string} name @param {"rows" | "cells" | "bytes" | "nodeBytes"} field @param {(n: number) => string} write */
  const line = (name, field, write) => (
    <tr>
      <th scope="row">{name}</th>
      {tabled.map((h) => (
        <td key={h} class={ahead[h][field] > guides[field] ? "bad" : undefined}>
          {write(ahead[h][field])}
        </td>
      ))}
    </tr>
  );
  return (
    <table class="sizes">
      <thead>
        <tr>
          <th scope="col">After a</th>
          {tabled.map((h) => (
            <th key={h} scope="col">
              {horizons[h]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {line("Rows", "rows", roughly)}
        {line("Cells", "cells", roughly)}
        {line("Bytes", "bytes", size)}
        {line("Mean node", "nodeBytes", size)}
      </tbody>
    </table>
  );
}

/** @param {{projection: Projection}} props */
function Arithmetic({ projection: p }) {
  const { rate, nodes } = comparison.value.plan;
  const last = p.horizons[p.horizons.length - 1];
  const [rowRate, seconds] = [
    figure(rate * p.rowsPerEvent),
    (/** @type {number} */ n) => `${n.toLocaleString("en")}\u00a0s`,
  ];
  const steps = [
    [`${figure(rate)} events/s × ${figure(100 * p.rowsPerEvent)}% kept`, `${rowRate} rows/s`],
    p.bound === "key"
      ? ["The largest partition, as measured", count(last.rows, "row")]
      : [
          `${rowRate} rows/s × ${figure(100 * p.share)}% to the busiest key × ${seconds(p.life)}`,
          `${roughly(last.rows)} rows`,
        ],
    [`${roughly(last.rows)} × ${figure(p.cellsPerRow)} cells per row`, `${roughly(last.cells)} cells`],
    [`${roughly(last.rows)} × ${figure(p.bytesPerRow)} B per row`, size(last.bytes)],
    [
      `${rowRate} rows/s × ${seconds(Math.min(year, p.ttl || year))} × ${figure(p.bytesPerRow)} B × RF ${p.copies} ÷ ${count(nodes, "node")}`,
      `${size(last.nodeBytes)} a node`,
    ],
  ];
  return (
    <ol class="arithmetic">
      {steps.map(([sum, answer], i) => (
        <li key={i}>
          {sum} = <b>{answer}</b>
        </li>
      ))}
      {p.rowsPerEvent < mostlyKept && (
        <li class="warn">
          Many rows were overwritten or deleted. The projection assumes that this share stays the same.
        </li>
      )}
    </ol>
  );
}
