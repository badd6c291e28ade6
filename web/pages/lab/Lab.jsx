import "./lab.css";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { restarts } from "../../engine/client.js";
import { count, duration } from "../../ui/format.js";
import { complain } from "../../ui/notices.js";
import { Switch } from "../../ui/Panel.jsx";
import { Contract } from "../signals/Contract.jsx";
import { Designs } from "./Designs.jsx";
import { Growth } from "./Growth.jsx";
import { MyComparisons } from "./MyComparisons.jsx";
import { DesignName } from "./parts.jsx";
import { presets } from "./presets.js";
import { Queries } from "./Queries.jsx";
import { Race } from "./Race.jsx";
import { Signals } from "./Signals.jsx";
import { table } from "./script.js";
import { comparison, edit, edits, home, lookInside, openAddress, openFile, save, share, tab, typing } from "./state.js";
import { compare, keepOnly, running, stop, trials } from "./trials.js";
import { Workload } from "./Workload.jsx";

export { Inside } from "./Inside.jsx";

/** @type {Record<string, import("preact").ComponentType>} */
const tabs = { Queries, Signals, Growth, Cells, Compaction: Race };

// A new worker has none of the old one's clusters.
restarts.subscribe(() => keepOnly([]));

/** @param {{path: string[]}} props */
export function Lab({ path }) {
  const [ready, setReady] = useState(false);
  const [editing, setEditing] = useState(false);
  const shown = comparison.value;
  useEffect(() => {
    openAddress(path[0] ?? "").then(() => setReady(true));
  }, [path]);
  useLayoutEffect(() => {
    if (ready && !typing.value) compare(shown);
    return stop;
  }, [shown, ready, typing.value]);
  useEffect(() => {
    // A trial that stopped the engine itself would only stop it again.
    if (ready && !trials.peek().some(({ problem }) => problem)) compare(comparison.peek());
  }, [restarts.value]);
  if (!ready) return null;
  const Tab = tabs[tab.value];
  const choose = (/** @type {string} */ name) => {
    tab.value = name;
  };
  return (
    <section class="lab" aria-label="Lab" aria-busy={running.value} style={{ "--designs": shown.designs.length }}>
      <Toolbar />
      <div class="lab-intro">
        <p>{shown.about}</p>
        <button type="button" class="button" aria-expanded={editing} onClick={() => setEditing(!editing)}>
          {count(shown.rows, "row")} over {duration(shown.hours * 3600)} · {count(shown.nodes, "node")}, RF{" "}
          {shown.replicas} · Edit workload
        </button>
      </div>
      {editing && <Workload />}
      <Designs />
      <div class="lab-findings">
        <div class="across lab-tabs">
          <header>
            <Switch label="Findings" options={Object.keys(tabs)} chosen={tab.value} onChoose={choose} />
          </header>
          {shown.designs.map((_, i) => (
            <div key={i} class="lab-column">
              <DesignName index={i} />
            </div>
          ))}
        </div>
        <Tab key={shown.title} />
      </div>
    </section>
  );
}

function Toolbar() {
  const unfinished = trials.value.some(({ findings, problem }) => !findings && !problem);
  return (
    <header class="lab-toolbar">
      <h2>{comparison.value.title}</h2>
      <nav aria-label="Comparisons">
        {[...Object.keys(presets), ...(edits.value.length > 0 ? ["last"] : [])].map((name) => {
          const href = `#/lab/${name}`;
          const current = home.value === href || (home.value === "#/lab" && name === "atlasmart");
          return (
            <a key={name} href={href} aria-current={current ? "true" : undefined}>
              {presets[name]?.comparison.title ?? "My last edit"}
            </a>
          );
        })}
        <MyComparisons />
      </nav>
      <div>
        {unfinished && (
          <button type="button" class="button" onClick={() => (running.value ? stop() : compare(comparison.value))}>
            {running.value ? "Stop" : "Run the rest"}
          </button>
        )}
        <button type="button" class="button" onClick={() => openFile().catch(complain)}>
          Open comparison
        </button>
        <button type="button" class="button" onClick={save}>
          Save
        </button>
        <button type="button" class="button" onClick={() => share().catch(complain)}>
          Copy link
        </button>
      </div>
    </header>
  );
}

function Cells() {
  /** @type {import("../signals/Contract.jsx").Subject[]} */
  const subjects = trials.value.map(({ findings }, index) => ({
    session: findings?.session,
    table,
    label: <DesignName index={index} />,
    onPick: (place) => findings && lookInside({ index, findings, place }),
  }));
  return (
    <>
      <p class="lab-note">
        An absent cell stores nothing. A null stores a tombstone, which makes reads slower. A sentinel is treated as a
        real value. Mark a column as required to find the rows that have no value in it.
      </p>
      <Contract subjects={subjects} terms={comparison.value.terms} onTerms={(terms) => edit({ terms })} />
    </>
  );
}
