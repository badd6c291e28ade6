import { signal } from "@preact/signals";
import { outcome, scene, settled } from "../../session/session.js";
import { session } from "../../session/state.js";
import { is } from "../../ui/spotlight.js";
import { Contract } from "./Contract.jsx";
import { Measuring } from "./Measuring.jsx";
import { measure, useAnswer } from "./measure.js";
import { Finding, Headline, looks, SignalChart } from "./SignalChart.jsx";

/** @import { Place, Term } from "../../engine/signals" */

// The tab is drawn afresh after each command, and these outlast that.
const choice = signal("");
const termsByTable = signal(/** @type {Record<string, Term[]>} */ ({}));

/** @param {string} name */
function setChoice(name) {
  choice.value = name;
}

/** The eight signals of the table in view, one of them drawn, or else its cells.
 * @param {{onPick(place: Place): void}} props */
export function SignalsTab({ onPick }) {
  const [{ name }, table] = [session.value, scene.value?.query.table ?? ""];
  const answer = useAnswer(
    (effort) => settled().then(() => (table ? measure(name, table, "signals", effort) : undefined)),
    [name, table, outcome.value],
  );
  const { value: signals, problem, pending } = answer;
  if (!table) return <p class="quiet">Signals are measured on a table, and there is none yet.</p>;
  if (!signals)
    return (
      <div class="signals-tab" aria-busy={pending}>
        <p class="quiet">{pending ? `Measuring ${table}…` : problem}</p>
        <Measuring asking={answer} />
      </div>
    );
  const chosen = signals.find((one) => (choice.value ? one.name === choice.value : one.alert)) ?? signals[0];
  const showsCells = choice.value === "cells";
  return (
    <div class="signals-tab" aria-busy={pending}>
      <Measuring asking={answer} />
      <fieldset aria-label={`Signals of ${table}`}>
        {signals.map((signal) => (
          <button
            key={signal.name}
            type="button"
            aria-pressed={signal === chosen && !showsCells}
            data-is={is("signal", signal.name, signal.alert && "alert")}
            onClick={() => setChoice(signal.name)}
          >
            {looks[signal.name].short} <Headline signal={signal} />
          </button>
        ))}
        <button type="button" aria-pressed={showsCells} onClick={() => setChoice("cells")}>
          Sparse cells
        </button>
      </fieldset>
      {showsCells ? (
        <Cells key={table} name={name} table={table} onPick={onPick} />
      ) : (
        <div class="signal-detail">
          <SignalChart signal={chosen} onPick={onPick} />
          <div>
            <h3>{chosen.title}</h3>
            <Finding signal={chosen} />
            <p class="quiet">{chosen.meaning}</p>
          </div>
        </div>
      )}
    </div>
  );
}

/** @param {{name: string, table: string, onPick(place: Place): void}} props */
function Cells({ name, table, onPick }) {
  const terms = termsByTable.value[table] ?? [];
  const setTerms = (/** @type {Term[]} */ next) => {
    termsByTable.value = { ...termsByTable.value, [table]: next };
  };
  const subjects = [{ session: name, table, onPick }];
  return <Contract subjects={subjects} version={outcome.value} terms={terms} onTerms={setTerms} />;
}
