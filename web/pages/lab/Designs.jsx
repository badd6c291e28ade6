import { useState } from "preact/hooks";
import { KeyDiagram } from "../../views/KeyDiagram.jsx";
import { nameOf } from "./columns.js";
import { DesignForm } from "./DesignForm.jsx";
import { ranges } from "./format.js";
import { DesignName, letterOf } from "./parts.jsx";
import { partitionKey } from "./script.js";
import { comparison, edit, lookInside } from "./state.js";
import { trials } from "./trials.js";

/** @import { Design, Findings } from "./types" */

/** @param {{design: Design}} props */
export function Key({ design }) {
  /** @type {import("../../engine/types").KeyPart[]} */
  const parts = [
    ...partitionKey(comparison.value, design).map((name) => ({ name, role: /** @type {const} */ ("partition") })),
    ...design.clustering.map((column) => ({
      name: nameOf(column),
      role: /** @type {const} */ ("clustering"),
      descending: column !== nameOf(column),
    })),
  ];
  return <KeyDiagram parts={parts} />;
}

export function Designs() {
  const { designs, questions } = comparison.value;
  const [editing, setEditing] = useState(false);
  const add = () => {
    edit({ designs: [...designs, { ...designs[designs.length - 1], name: "New design" }] });
    setEditing(true);
  };
  return (
    <div class="across designs">
      <header>
        <h3>Designs</h3>
        <p class="quiet">
          Each design runs on its own cluster.
          {questions.length > 0 && " The first two tests are about the first query."}
        </p>
        <div class="lab-actions">
          <button type="button" class="button primary" aria-expanded={editing} onClick={() => setEditing(!editing)}>
            {editing ? "Done editing" : "Edit designs"}
          </button>
          {designs.length < ranges.designs[1] && (
            <button type="button" class="button" onClick={add}>
              Add a design
            </button>
          )}
        </div>
      </header>
      {designs.map((design, index) => {
        const { findings, problem, progress = 0 } = trials.value[index] ?? {};
        return (
          <section key={index} class={`design design-${index}`} aria-label={`Design ${letterOf(index)}`}>
            <header>
              <DesignName index={index} />
              <button
                type="button"
                class="button"
                disabled={!findings}
                onClick={() => findings && lookInside({ index, findings })}
              >
                Look inside
              </button>
            </header>
            <Key design={design} />
            <div class="design-verdict">
              {findings && <Tests findings={findings} />}
              {problem && (
                <p class="bad" role="alert">
                  {problem}
                </p>
              )}
              {!findings && !problem && <progress aria-label="Rows written" value={progress} />}
            </div>
            {editing && <DesignForm design={design} index={index} />}
          </section>
        );
      })}
    </div>
  );
}

/** The lesson's three tests of a key, and whether its load spreads. @param {{findings: Findings}} props */
function Tests({ findings: { answers, signals, bound, warnings } }) {
  const [first] = answers;
  const skewed = signals.some(({ name, alert }) => alert && (name === "hot" || name === "imbalance"));
  /** @type {[boolean, string, string][]} */
  const tests = [];
  if (first) {
    const { ok, stats } = first.result;
    const isRight = ok && !first.check?.missing && !first.check?.extra;
    tests.push([ok && !first.sweeps, "The query knows the key", "The query does not know the key"]);
    tests.push([
      isRight && stats?.partitions === 1,
      "One partition has the answer",
      isRight ? "Many partitions are read" : `The query ${ok ? "gets the wrong rows" : "does not run"}`,
    ]);
  }
  if (bound) tests.push([bound !== "nothing", "Partitions stop growing", "Partitions never stop growing"]);
  tests.push([!skewed, "The load is even", "The load is uneven"]);
  return (
    <ul>
      {tests.map(([passes, good, bad]) => (
        <li key={good} class={passes ? "good" : "bad"}>
          {passes ? `✓ ${good}` : `✗ ${bad}`}
        </li>
      ))}
      {warnings.map((warning) => (
        <li key={warning} class="warn">
          {warning}
        </li>
      ))}
    </ul>
  );
}
