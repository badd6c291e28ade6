import { Finding, Headline, SignalChart } from "../signals/SignalChart.jsx";
import { Across } from "./parts.jsx";
import { lookInside } from "./state.js";
import { trials } from "./trials.js";

export function Signals() {
  const measured = trials.value.flatMap(({ findings }) => (findings ? [findings.signals] : []));
  return (
    <>
      <p class="lab-note">
        Watch these eight signals on a real cluster. Here they are measured after the workload and the everyday queries.
        Each figure is the worst case. Click a bar to see its partition or node.
      </p>
      {measured[0]?.map(({ title, meaning }, s) => {
        const most = Math.max(...measured.flatMap((signals) => signals[s].bars?.map(({ value }) => value) ?? []));
        const heading = (
          <>
            <h3>{title}</h3>
            <p class="quiet">{meaning}</p>
          </>
        );
        return (
          <Across key={title} label={title} heading={heading}>
            {(findings, index) => (
              <div class="lab-signal">
                <Headline signal={findings.signals[s]} />
                <SignalChart
                  signal={findings.signals[s]}
                  most={most}
                  onPick={(place) => lookInside({ index, findings, place })}
                />
                <Finding signal={findings.signals[s]} />
              </div>
            )}
          </Across>
        );
      })}
    </>
  );
}
