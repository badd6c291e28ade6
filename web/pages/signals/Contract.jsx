import "./signals.css";
import { count, list } from "../../ui/format.js";
import { StackedBar } from "../../views/charts/Bars.jsx";
import { compact, figure, size } from "../../views/charts/numbers.js";
import { Measuring } from "./Measuring.jsx";
import { measure, useAnswer } from "./measure.js";

/** @import { Breach, Term, Usage } from "../../engine/signals" */
/**
 * A table to measure. One with no session is still being filled.
 * @typedef {object} Subject
 * @property {string} [session]
 * @property {string} table
 * @property {import("preact").ComponentChild} [label]
 * @property {(place: Breach & {column: string}) => void} onPick
 */

/** In the order of a Usage's arrays. */
const states = ["present", "absent", "tombstone", "sentinel"];

/** How each column is filled, in one table or several side by side. They are measured again when `version` changes.
 * @param {{subjects: Subject[], version?: unknown, terms: Term[], onTerms(terms: Term[]): void}} props */
export function Contract({ subjects, version, terms, onTerms }) {
  const answer = useAnswer(
    (effort) =>
      Promise.all(
        subjects.map(({ session, table }) =>
          session ? measure(session, table, "contract", effort, { terms }) : undefined,
        ),
      ),
    [subjects.map(({ session }) => session).join(), version, JSON.stringify(terms)],
  );
  const { value: usages, problem, pending } = answer;
  if (!usages)
    return (
      <>
        <p class="quiet">{pending ? "Counting cells…" : problem}</p>
        <Measuring asking={answer} />
      </>
    );
  const columns = [...new Set(usages.flatMap((all) => all?.map(({ column }) => column) ?? []))].sort();
  // The columns that differ from one table to the next are the ones worth seeing first.
  const differs = (/** @type {string} */ name) =>
    new Set(usages.map((all) => all?.find(({ column }) => column === name)?.rows.join()).filter(Boolean)).size > 1;
  columns.sort((a, b) => Number(differs(b)) - Number(differs(a)));
  if (columns.length === 0 && usages.every(Boolean)) return <p class="quiet">Every column is part of the key.</p>;
  return columns.map((column) => {
    const term = terms.find((other) => other.column === column) ?? { column, required: false, sentinel: "" };
    const declare = (/** @type {Partial<Term>} */ change) =>
      onTerms([...terms.filter((other) => other !== term), { ...term, ...change }]);
    return (
      <section key={column} class="across contract" aria-label={`Column ${column}`}>
        <header>
          <h3>
            <code>{column}</code>
          </h3>
          <label>
            <input type="checkbox" checked={term.required} onChange={() => declare({ required: !term.required })} />
            Required
          </label>
          <label>
            Sentinel
            <input
              size={6}
              maxLength={100}
              placeholder="none"
              value={term.sentinel}
              onInput={(event) => declare({ sentinel: event.currentTarget.value })}
            />
          </label>
        </header>
        {subjects.map((subject, i) => {
          const usage = usages[i]?.find((other) => other.column === column);
          return (
            <div key={i}>
              {subject.label}
              {usage && <Filling usage={usage} onPick={subject.onPick} />}
              {!usage && usages[i] && <p class="quiet">This column is in the key, so it always has a value.</p>}
            </div>
          );
        })}
      </section>
    );
  });
}

/** @param {{usage: Usage, onPick: Subject["onPick"]}} props */
function Filling({ usage: { column, rows, bytes, dependents, breaches, problem }, onPick }) {
  const [, absent, tombstones, sentinels] = rows;
  return (
    <div class="filling">
      <StackedBar parts={states.map((name, i) => ({ name, value: rows[i] }))} />
      <ul>
        {states.map(
          (name, i) =>
            rows[i] > 0 && (
              <li key={name}>
                <span class={`swatch ${name}`} />
                <b>{compact(rows[i])}</b> {name}
                <span class="quiet">
                  {bytes[i] ? `${figure(bytes[i] / rows[i])} B each, ${size(bytes[i])}` : "no bytes"}
                </span>
              </li>
            ),
        )}
      </ul>
      {problem && <p class="alert">{problem}</p>}
      {dependents && (
        <p>
          {absent + tombstones > 0 &&
            `${count(absent + tombstones, "row")} not included in ${list(dependents, "dependent")}. `}
          {sentinels > 0 && `${count(sentinels, "sentinel")} treated as real in ${list(dependents, "dependent")}.`}
          {absent + tombstones + sentinels === 0 &&
            `A row without it would not be included in ${list(dependents, "dependent")}.`}
        </p>
      )}
      {breaches && (
        <details>
          <summary class="alert">Contract broken by {count(absent + tombstones + sentinels, "row")}</summary>
          {breaches.map((breach, i) => (
            <button key={i} type="button" class="text-button" onClick={() => onPick({ ...breach, column })}>
              {breach.partition} {breach.label}: {states[breach.state]}
            </button>
          ))}
        </details>
      )}
    </div>
  );
}
