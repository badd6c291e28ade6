import { duration } from "../../ui/format.js";
import { LineChart, ticksUpTo } from "../../views/charts/LineChart.jsx";
import { figure } from "../../views/charts/numbers.js";
import { DesignName, letterOf } from "./parts.jsx";
import { raceLaps } from "./script.js";
import { comparison, edit, lookInside } from "./state.js";
import { trials } from "./trials.js";

/** @import { Amplification } from "../../engine/signals" */
/** @typedef {{title: string, meaning: string, unit: string, of(now: Amplification, before?: Amplification): number}} Cost */

/** A cost of 0 could not be measured yet. @type {Cost[]} */
const costs = [
  {
    title: "Write amplification",
    meaning: "Bytes written to disk for each byte flushed, so far. Compaction rewrites the same rows again and again.",
    unit: "×",
    of: (now) => now.write,
  },
  {
    title: "Read amplification",
    meaning: "SSTables that a read of one partition had to open, in each period of time.",
    unit: "",
    of: (now, before) => (now.sstablesRead - (before?.sstablesRead ?? 0)) / (now.reads - (before?.reads ?? 0)) || 0,
  },
  {
    title: "Space amplification",
    meaning:
      "Bytes on disk for each byte of live data. Old versions and expired rows stay until a compaction drops them.",
    unit: "×",
    of: (now) => now.space,
  },
];

export function Race() {
  if (comparison.value.race) {
    return (
      <div class="race">
        {costs.map((cost) => (
          <Track key={cost.title} cost={cost} />
        ))}
      </div>
    );
  }
  return (
    <p class="lab-note">
      This comparison was not measured while its rows were written.{" "}
      <button type="button" class="button" onClick={() => edit({ race: true })}>
        Run it again, and plot amplification
      </button>{" "}
      or open the <a href="#/lab/compaction">race of the four strategies</a>.
    </p>
  );
}

/** @param {{cost: Cost}} props */
function Track({ cost: { title, meaning, unit, of } }) {
  const seconds = comparison.value.hours * 3600;
  const series = trials.value.map(({ samples }, i) => ({
    name: letterOf(i),
    class: `design-${i}`,
    points: samples
      .map((sample, lap) => /** @type {[number, number]} */ ([lap + 1, of(sample, samples[lap - 1])]))
      .filter(([, value]) => value > 0),
  }));
  const highest = Math.max(2, ...series.flatMap(({ points }) => points.map(([, value]) => value)));
  const x = [0, 1, 2, 3, 4].map((n) => ({ at: (n * raceLaps) / 4, label: n ? duration((n * seconds) / 4) : "0" }));
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <p class="quiet">{meaning} Lower is better.</p>
      <LineChart label={`${title} over time`} series={series} x={x} y={ticksUpTo(highest, (n) => figure(n) + unit)} />
      <ul>
        {series.map(({ points }, index) => {
          const { findings } = trials.value[index];
          const mean = points.reduce((sum, [, value]) => sum + value, 0) / points.length;
          const last = points.at(-1)?.[1];
          return (
            <li key={index}>
              <button type="button" disabled={!findings} onClick={() => findings && lookInside({ index, findings })}>
                <DesignName index={index} />
                {last ? (
                  <span>
                    mean <b>{mean.toFixed(1) + unit}</b>, last <b>{last.toFixed(1) + unit}</b>
                  </span>
                ) : (
                  findings && <span>no SSTable was {unit ? "written" : "read"}</span>
                )}
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
