import "./signals.css";
import { count, duration } from "../../ui/format.js";
import { BarList, Histogram } from "../../views/charts/Bars.jsx";
import { compact } from "../../views/charts/numbers.js";

/** @import { Bar, Place, Signal } from "../../engine/signals" */
/**
 * @typedef {{short: string, headline(n: number): string, axis: string, counts?: string,
 *   format?(n: number): string}} Look
 */

/** How each signal is drawn. One that `counts` something is a histogram. @type {Record<Signal["name"], Look>} */
export const looks = {
  size: { short: "Size", headline: (n) => count(n, "row"), axis: "partitions, by number of rows", counts: "partition" },
  fanout: {
    short: "Fan-out",
    headline: (n) => count(n, "partition"),
    axis: "reads, by partitions read",
    counts: "read",
  },
  slice: { short: "Slice", headline: (n) => count(n, "row"), axis: "reads, by rows per partition", counts: "read" },
  hot: { short: "Hot key", headline: (n) => `${n || "<1"}%`, axis: "recent requests" },
  imbalance: { short: "Imbalance", headline: (n) => `${(n / 100).toFixed(2)}×`, axis: "live rows" },
  backlog: { short: "Backlog", headline: (n) => count(n, "task"), axis: "pending compactions" },
  tombstones: { short: "Tombstones", headline: compact, axis: "reads, by tombstones read", counts: "read" },
  repair: { short: "Repair age", headline: duration, axis: "without a repair", format: duration },
};

/** A signal's worst case, marked if it is an alert. @param {{signal: Signal}} props */
export const Headline = ({ signal: { name, value, alert, bars } }) => (
  <b class={alert ? "headline alert" : "headline"}>
    {alert && <span role="img" aria-label="Alert:" class="alert-mark" />}
    {bars ? looks[name].headline(value) : "–"}
  </b>
);

/** Bars reach `most`, so that several charts can share a scale.
 * @param {{signal: Signal, most?: number, onPick(place: Place): void}} props */
export function SignalChart({ signal: { name, bars, full = 1 }, most, onPick }) {
  if (!bars) return null;
  const { axis, counts, format = compact } = looks[name];
  const tallest = Math.max(full, ...bars.map(({ value }) => value));
  if (counts) {
    const describe = (/** @type {Bar} */ { label, value, partition }) =>
      `${label}: ${count(value, counts)}${partition ? `. Show ${partition}` : ""}`;
    return <Histogram bars={bars} most={tallest} axis={axis} describe={describe} onPick={onPick} />;
  }
  const describe = (/** @type {Bar} */ { label, value, note }) =>
    `${label}: ${format(value)} ${axis}${note ? ` (${note})` : ""}. Show it`;
  // With no task waiting, the count of SSTables is all that there is to see.
  const labelled =
    name === "backlog" ? bars.map((bar) => ({ ...bar, label: `${bar.label}, ${bar.note}`, note: "" })) : bars;
  return (
    <BarList bars={labelled} most={Math.max(most ?? 0, tallest)} format={format} describe={describe} onPick={onPick} />
  );
}

/** @param {{signal: Signal}} props */
export const Finding = ({ signal }) => <p class="finding">{signal.finding}</p>;
