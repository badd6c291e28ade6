import "./preview.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { engine } from "../../engine/client.js";
import { run, scene } from "../../session/session.js";
import { session } from "../../session/state.js";
import { bytes, count } from "../../ui/format.js";
import { notify } from "../../ui/notices.js";
import { Scroller, Switch } from "../../ui/Panel.jsx";
import { Code } from "../../views/code/Code.jsx";
import { Columns, NameInput } from "./Columns.jsx";
import { Forecast, Refusal } from "./Forecast.jsx";
import { preview } from "./open.js";
import { columnsOf, commands, keyOf, newKeyspace, safeName } from "./plan.js";
import { Questions, Reading } from "./Reading.jsx";
import { previewed } from "./state.js";
import { useAnswer } from "./useAnswer.js";

/** @import { Edit, Guess, Guessed, Options, Rehearsal } from "./types" */
/** @typedef {{name: string, blob: Blob}} Opened */

const tabs = ["Columns", "Commands", "How it is read"];

/** @param {Blob} blob @param {{options?: [string, string][], answers?: [string, string][], script?: string}} csv */
const ask = (blob, csv) => engine.call({ op: "csv", session: session.peek().name, csv }, blob);

function close() {
  previewed.value = undefined;
  /** @type {HTMLElement | null} */ (document.querySelector(".open-file input"))?.focus({ preventScroll: true });
}

/** A CSV file on its way to a table. @param {{file: Opened}} props */
export function Preview({ file }) {
  const [given, setGiven] = useState(/** @type {Options} */ ({}));
  const [answers, setAnswers] = useState(/** @type {Options} */ ({}));
  const query = { options: Object.entries(given), answers: Object.entries(answers) };
  /** @type {ReturnType<typeof useAnswer<Guessed>>} */
  const guessed = useAnswer(JSON.stringify(query), () => ask(file.blob, query));
  const { guess, refusal } = guessed.value ?? {};
  const heading = useRef(/** @type {HTMLHeadingElement | null} */ (null));
  useEffect(() => heading.current?.focus(), []);
  const size = guess ? `${guess.partial ? "over " : ""}${count(guess.rows, "row")}, ` : "";
  return (
    <section class="panel import" aria-label="Import" onKeyDown={({ key }) => key === "Escape" && close()}>
      <header>
        <h2 class="clipped" translate={false} tabIndex={-1} ref={heading}>
          {file.name}
        </h2>
        <div class="panel-about quiet">{size + bytes(file.blob.size)}</div>
        <button type="button" class="button" onClick={close}>
          Close
        </button>
      </header>
      {guess ? (
        <Design {...{ file, guess, answers, setAnswers }} fresh={guessed.fresh}>
          <Reading guess={guess} onChange={(option) => setGiven({ ...given, ...option })} />
        </Design>
      ) : refusal || guessed.error ? (
        <Refusal error={refusal ?? guessed.error} />
      ) : (
        <p class="empty">Reading the file…</p>
      )}
    </section>
  );
}

/** The keyspace in use, if there is one, and a name that no table in it has. @param {string} wanted @param {Guess} guess */
function placeTable(wanted, guess) {
  const { current = "", keyspaces = [] } = scene.value?.schema ?? {};
  const inUse = keyspaces.some(({ name }) => name === current) ? current : "";
  const taken = keyspaces.find(({ name }) => name === (inUse || newKeyspace))?.tables.map(({ name }) => name);
  return { keyspace: inUse, table: safeName(wanted, "data", guess.reserved, taken ?? []) };
}

/**
 * @param {{file: Opened, guess: Guess, fresh: boolean, answers: Options,
 *   setAnswers(answers: Options): void, children: import("preact").ComponentChildren}} props
 */
function Design({ file, guess, fresh, answers, setAnswers, children }) {
  const [edits, setEdits] = useState(/** @type {Record<number, Edit>} */ ({}));
  const [wanted, setWanted] = useState(file.name.replace(/\.\w+$/, ""));
  const [tab, setTab] = useState(tabs[0]);
  const columns = columnsOf(guess, edits);
  const plan = { file: file.name, ...placeTable(wanted, guess), columns, options: guess.options };
  const keyed = keyOf(columns).partition.length > 0;
  const script = keyed ? commands(plan) : "";
  // A huge file is judged by its start.
  const trial =
    guess.partial && keyed ? commands({ ...plan, options: [...plan.options, ["maxrows", `${guess.lines}`]] }) : script;
  /** @type {ReturnType<typeof useAnswer<Rehearsal>>} */
  const rehearsal = useAnswer(trial, () => (trial ? ask(file.blob, { script: trial }) : undefined));
  // A column that the student keeps as text, or leaves out, needs no reading.
  const asked = (guess.questions ?? []).filter(
    ({ kind, column }) =>
      kind === "null" || !(edits[column]?.role === "skipped" || ["text", "ascii"].includes(edits[column]?.type ?? "")),
  );
  const unanswered = asked.some(({ chosen }) => chosen < 0);
  const current = fresh && rehearsal.fresh;
  const tally = rehearsal.value?.tally;
  const possible = Boolean(tally?.finished && tally.rows);

  async function start() {
    close();
    await run(script);
    notify({
      text: `The import of ${file.name} has ended.`,
      brief: true,
      action: { label: "Try another key", run: () => preview(file.name, file.blob) },
    });
  }

  return (
    <>
      <Questions questions={asked} columns={columns} answers={answers} onAnswer={setAnswers} />
      <Switch label="Show" options={tabs} chosen={tab} onChoose={setTab} />
      <Scroller key={tab}>
        {tab === "Columns" && (
          <Columns
            columns={columns}
            stored={tally?.finished ? tally.examples : null}
            onEdit={(i, edit) => setEdits({ ...edits, [i]: { ...edits[i], ...edit } })}
          />
        )}
        {tab === "Commands" && (
          <figure class="import-commands" aria-label="Commands">
            <Code text={script} />
          </figure>
        )}
        {tab === "How it is read" && children}
      </Scroller>
      <Scroller class="import-forecast">
        <div aria-busy={!current}>
          {rehearsal.error && <Refusal error={rehearsal.error} />}
          {!keyed && (
            <p>
              {columns.length
                ? "Choose a partition key: it decides which rows are stored together."
                : "The file has no rows."}
            </p>
          )}
          {keyed && rehearsal.value && <Forecast {...rehearsal.value} columns={columns} partial={guess.partial} />}
        </div>
      </Scroller>
      <footer>
        <span class="quiet">Table</span>
        <NameInput label="Table name" name={plan.table} onChange={setWanted} />
        {unanswered && <span class="badge warn">Answer the question first</span>}
        <button type="button" class="button primary" disabled={!current || !possible || unanswered} onClick={start}>
          Import
        </button>
      </footer>
    </>
  );
}
