import "./instructor.css";
import { useEffect, useState } from "preact/hooks";
import { count } from "../../ui/format.js";
import { pickAnd } from "../../ui/transfer.js";
import { markClass } from "./judging.js";
import { Marks } from "./Marks.jsx";
import { addLesson, addPapers, addRoster, chosenScope, clearPapers, papers, reading, roster } from "./papers.js";
import { lessonsFor, likeliestScope, scopesOf } from "./scopes.js";

/** @import { Marked } from "./judging.js" */
/** @import { Scope } from "./scopes.js" */
/** @typedef {{marked?: Marked, done?: number, total?: number, problem?: string}} State */

const rosterNames = { canvas: "Canvas gradebook", moodle: "Moodle worksheet" };

/** Marks again whenever the lesson, the hand-ins or the roster change. @param {Scope} scope */
function useMarks(scope) {
  const [state, setState] = useState(/** @type {State} */ ({}));
  const [paused, setPaused] = useState(false);
  useEffect(() => setPaused(false), [scope.keys, papers.value, roster.value]);
  useEffect(() => {
    const controller = new AbortController();
    /** @param {State} next */
    const show = (next) => controller.signal.aborted || setState(next);
    const wanted = papers.value.length > 0 && !paused;
    show(wanted ? { done: 0 } : {});
    if (wanted) {
      const given = { papers: papers.value, roster: roster.value };
      lessonsFor(scope)
        .then((files) => markClass({ ...files, ...given }, (done, total) => show({ done, total }), controller.signal))
        .then(
          (marked) => show({ marked }),
          ({ message }) => show({ problem: message }),
        );
    }
    return () => controller.abort();
  }, [scope.keys, papers.value, roster.value, paused]);
  return { ...state, paused, setPaused };
}

export function Marking() {
  const scopes = scopesOf(papers.value);
  const scope = scopes.find(({ keys }) => keys === chosenScope.value) ?? likeliestScope(scopes, papers.value);
  const { marked, done, total, problem, paused, setPaused } = useMarks(scope);
  return (
    <div class="course-body marking">
      <header class="course-top">
        <h2>Mark hand-ins</h2>
        <p class="quiet">Each student's commands run again in this browser. No file leaves your computer.</p>
      </header>
      <ol class="marking-steps">
        <HandIns />
        <Lesson scopes={scopes} scope={scope} />
        <ClassList />
      </ol>
      {done !== undefined && (
        <div class="course-tools marking-progress">
          <progress aria-label="Marking" value={total ? done : undefined} max={total} />
          <span>{total ? `${done} of ${count(total, "answer")} checked` : "Starting…"}</span>
          <button type="button" class="button" onClick={() => setPaused(true)}>
            Cancel
          </button>
        </div>
      )}
      {paused && (
        <div class="course-tools">
          <span role="status">Marking was cancelled.</span>
          <button type="button" class="button primary" onClick={() => setPaused(false)}>
            Continue marking
          </button>
        </div>
      )}
      {problem && (
        <p class="condition-why" role="alert">
          {problem}
        </p>
      )}
      {marked && !reading.value && <Marks {...marked} />}
    </div>
  );
}

function HandIns() {
  const files = papers.value.length;
  return (
    <li class="card">
      <h3>1. Hand-ins</h3>
      <div class="course-tools">
        <label class={files ? "button marking-files" : "button primary marking-files"}>
          Choose hand-in files
          <input
            class="visually-hidden"
            type="file"
            accept=".json,.zip"
            multiple
            onChange={({ currentTarget }) => {
              addPapers([...(currentTarget.files ?? [])]);
              currentTarget.value = "";
            }}
          />
        </label>
        {reading.value > 0 ? <b>Reading…</b> : files > 0 && <b>{count(files, "file")}</b>}
        {files > 0 && (
          <button type="button" class="button" onClick={clearPapers}>
            Clear
          </button>
        )}
      </div>
      {!files && <p class="quiet">Choose or drop the students' files, or the ZIP that Canvas or Moodle gives you.</p>}
    </li>
  );
}

/** @param {{scopes: Scope[], scope: Scope}} props */
const Lesson = ({ scopes, scope }) => (
  <li class="card">
    <h3>2. What to mark</h3>
    <div class="course-tools">
      <select
        aria-label="What to mark"
        value={scope.keys}
        onChange={({ currentTarget }) => {
          chosenScope.value = currentTarget.value;
        }}
      >
        {scopes.map(({ label, keys }) => (
          <option key={label + keys} value={keys}>
            {label}
          </option>
        ))}
      </select>
      <button type="button" class="button" onClick={() => pickAnd(".md", addLesson)}>
        Open a lesson file
      </button>
    </div>
    {!papers.value.length && <p class="quiet">For homework that you wrote, use your own file, not the student copy.</p>}
  </li>
);

function ClassList() {
  const { people, platform } = roster.value ?? {};
  const remove = () => {
    roster.value = undefined;
  };
  return (
    <li class="card">
      <h3>
        3. Roster <span class="quiet">optional</span>
      </h3>
      <div class="course-tools">
        {people && (
          <b>
            {platform && `${rosterNames[platform]}, `}
            {count(people.length, "student")}
          </b>
        )}
        <button type="button" class="button" onClick={people ? remove : () => pickAnd(".csv,.tsv,.txt", addRoster)}>
          {people ? "Remove roster" : "Choose a roster"}
        </button>
      </div>
      {!papers.value.length && (
        <p class="quiet">Use Canvas's gradebook export, Moodle's grading worksheet, or a CSV file with student ids.</p>
      )}
    </li>
  );
}
