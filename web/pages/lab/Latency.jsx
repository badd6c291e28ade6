import { count, latency } from "../../ui/format.js";
import { Meter } from "../../views/charts/Bars.jsx";
import { Across } from "./parts.jsx";
import { trials } from "./trials.js";

const kinds = /** @type {const} */ ([
  ["reads", "Read"],
  ["writes", "Write"],
]);
const percentiles = /** @type {const} */ (["p50", "p99"]);

/** How long each design's latest requests took. All the bars have one scale. */
export function Latency() {
  const slowest = Math.max(
    1,
    ...trials.value.flatMap(({ findings }) => (findings ? kinds.map(([kind]) => findings.latencies[kind].p99) : [])),
  );
  const heading = (
    <>
      <h3>Latency</h3>
      <p class="quiet">
        These times come from a model, for the workload and the everyday queries. Half of the requests took p50 or less,
        and 99 in 100 took p99 or less.
      </p>
    </>
  );
  return (
    <Across label="Latency" heading={heading}>
      {({ latencies }) => (
        <div class="outcome">
          <dl>
            {kinds.flatMap(([kind, name]) =>
              percentiles.map((percentile) => {
                const micros = latencies[kind][percentile];
                return (
                  <div key={kind + percentile}>
                    <dt>{`${name} ${percentile}`}</dt>
                    <dd>
                      <Meter percent={micros && Math.max(2, (100 * micros) / slowest)} />
                    </dd>
                    <dd>{latencies[kind].count ? latency(micros) : "none"}</dd>
                  </div>
                );
              }),
            )}
          </dl>
          <p class="quiet">
            Of the last {count(latencies.reads.count, "read")} and {count(latencies.writes.count, "write")}
          </p>
        </div>
      )}
    </Across>
  );
}
