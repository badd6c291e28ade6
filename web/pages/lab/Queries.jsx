import { useState } from "preact/hooks";
import { count, latency } from "../../ui/format.js";
import { Meter } from "../../views/charts/Bars.jsx";
import { compact } from "../../views/charts/numbers.js";
import { ranges } from "./format.js";
import { Latency } from "./Latency.jsx";
import { Across, NumberField, TextField } from "./parts.jsx";
import { question as newQuestion } from "./presets.js";
import { windowProblem } from "./question.js";
import { comparison, edit, editWithUndo, lookInside } from "./state.js";
import { trials } from "./trials.js";

/** @import { Stats } from "../../engine/types" */
/** @import { Answer, Question } from "./types" */

/** @type {Record<string, (stats: Stats) => number>} */
const costs = {
  Partitions: (stats) => stats.partitions,
  Nodes: (stats) => stats.nodes.length,
  "Rows read": (stats) => stats.rows_scanned,
  SSTables: (stats) => stats.sstables,
  Tombstones: (stats) => stats.tombstones,
  "Model time": (stats) => stats.latency_us,
};

/** Keeps a cost of 1 from filling its bar when every design is cheap. */
const leastScale = 10;

export function Queries() {
  const { questions } = comparison.value;
  const [editing, setEditing] = useState(-1);
  const add = () => {
    edit({ questions: [...questions, newQuestion("A new query", questions[0]?.where ?? "", { everyday: false })] });
    setEditing(questions.length);
  };
  return (
    <>
      {questions.map((question, q) => {
        const all = trials.value.flatMap(({ findings }) => findings?.answers[q]?.result.stats ?? []);
        const problem = windowProblem(comparison.value, question);
        const heading = (
          <>
            <h3>{question.name}</h3>
            <p class="quiet">{question.everyday ? "Everyday query" : "Occasional: left out of the signals"}</p>
            <button
              type="button"
              class="button"
              aria-expanded={editing === q}
              onClick={() => setEditing(editing === q ? -1 : q)}
            >
              Edit query
            </button>
          </>
        );
        return (
          <div key={q}>
            <Across label={question.name} heading={heading}>
              {(findings, index) => {
                const answer = findings.answers[q];
                const watch = () => lookInside({ index, findings, query: answer.result.command });
                return answer && <Outcome answer={answer} all={all} onWatch={watch} />;
              }}
            </Across>
            {problem && (
              <p class="lab-note bad" role="alert">
                {problem}
              </p>
            )}
            {editing === q && <QuestionForm question={question} onRemove={() => setEditing(-1)} />}
          </div>
        );
      })}
      <Latency />
      <p class="lab-note">
        Each design gets the best query that it accepts. The rows that it returns are compared with the correct answer.{" "}
        {questions.length < ranges.questions[1] && (
          <button type="button" class="button" onClick={add}>
            Add a query
          </button>
        )}
      </p>
    </>
  );
}

/** How the engine found the rows, and how good that is. @param {Answer} answer @returns {[string, string]} */
function route({ result: { stats }, filters, sweeps }) {
  if (sweeps) return filters ? ["bad", "Scans the ring and filters"] : ["warn", "Asks the whole ring"];
  if (filters) return ["warn", "Needs ALLOW FILTERING"];
  return stats?.partitions === 1 ? ["good", "Reads one partition"] : ["warn", `Merges ${stats?.partitions} partitions`];
}

/** Bars are drawn against the dearest design. @param {{answer: Answer, all: Stats[], onWatch(): void}} props */
function Outcome({ answer, all, onWatch }) {
  const { result } = answer;
  const { error, stats, rows = [], command } = result;
  const [grade, way] = error ? ["bad", `Does not run: ${error.class}`] : route(answer);
  return (
    <div class="outcome">
      <b class={`route-taken ${grade}`}>{way}</b>
      {error ? <p>{error.message}</p> : <Correctness rows={rows.length} check={answer.check} />}
      {stats && (
        <dl>
          {Object.entries(costs).map(([name, of]) => {
            const dearest = Math.max(...all.map(of));
            if (name === "Tombstones" && dearest === 0) return null;
            const most = Math.max(dearest, name === "Nodes" ? comparison.value.nodes : leastScale);
            return (
              <div key={name}>
                <dt>{name}</dt>
                <dd>
                  <Meter percent={of(stats) && Math.max(2, (100 * of(stats)) / most)} />
                </dd>
                <dd>{(name === "Model time" ? latency : compact)(of(stats))}</dd>
              </div>
            );
          })}
        </dl>
      )}
      <div class="lab-actions">
        <details>
          <summary>CQL</summary>
          <code>{command}</code>
        </details>
        <button type="button" class="text-button" onClick={onWatch}>
          Watch it run
        </button>
      </div>
    </div>
  );
}

/** @param {{rows: number, check: Answer["check"]}} props */
function Correctness({ rows, check }) {
  if (!check) return <p>{count(rows, "row")}, not checked</p>;
  const { missing, extra } = check;
  const wrong = [missing && `${compact(missing)} missing`, extra && `${compact(extra)} extra`].filter(Boolean);
  if (wrong.length > 0) return <p class="bad">✗ Wrong rows: {wrong.join(", ")}</p>;
  return <p>✓ The right {count(rows, "row")}</p>;
}

/** @param {{question: Question, onRemove(): void}} props */
function QuestionForm({ question, onRemove }) {
  const { questions } = comparison.value;
  const change = (/** @type {Partial<Question>} */ fields) =>
    edit({ questions: questions.map((old) => (old === question ? { ...old, ...fields } : old)) });
  const remove = () => {
    editWithUndo(`The query "${question.name}" was removed.`, {
      questions: questions.filter((old) => old !== question),
    });
    onRemove();
  };
  return (
    <div class="lab-form question">
      <TextField label="In words" value={question.name} onChange={(name) => change({ name })} />
      <TextField
        label="WHERE (the Lab adds buckets and shards)"
        value={question.where}
        onChange={(where) => change({ where })}
      />
      <TextField label="From (UTC)" type="datetime-local" value={question.from} onChange={(from) => change({ from })} />
      <TextField label="Before (UTC)" type="datetime-local" value={question.to} onChange={(to) => change({ to })} />
      <NumberField
        label="Only the first (0 for all)"
        value={question.limit}
        range={ranges.limit}
        onChange={(limit) => change({ limit })}
      />
      <div class="lab-actions">
        <label>
          <input
            type="checkbox"
            checked={question.everyday}
            onChange={() => change({ everyday: !question.everyday })}
          />{" "}
          Everyday
        </label>
        <button type="button" class="button" onClick={remove}>
          Remove
        </button>
      </div>
    </div>
  );
}
