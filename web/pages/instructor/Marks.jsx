import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { classes, count } from "../../ui/format.js";
import { complain } from "../../ui/notices.js";
import { Scroller } from "../../ui/Panel.jsx";
import { download } from "../../ui/transfer.js";
import { Code } from "../../views/code/Code.jsx";
import { InlineProse } from "../lesson/Prose.jsx";
import { ClassSummary } from "./ClassSummary.jsx";

/** @import { Column, Row, Sheet } from "../../engine/go/marking" */
/** @import { Marked } from "./judging.js" */
/** One column of the table, and the numbers of the challenges that it sums up.
 * @typedef {{label: string, members: number[]}} Group */

const mostChallengeColumns = 8;

const downloads = [
  { format: "canvas", label: "Download for Canvas", file: "canvas-grades.csv" },
  { format: "moodle", label: "Download for Moodle", file: "moodle-grades.csv" },
  { format: "csv", label: "Download CSV", file: "marks.csv" },
  { format: "feedback", label: "Download feedback pages", file: "feedback.zip" },
  { format: "summary", label: "Download summary", file: "summary.html" },
];

/** A column for each challenge or, if those are too many, for each lesson. @param {Column[]} columns @returns {Group[]} */
function groupsOf(columns) {
  const lessons = [...new Set(columns.map(({ lesson }) => lesson))];
  if (lessons.length === 1 || columns.length <= mostChallengeColumns) {
    return columns.map(({ title }, i) => ({ label: title, members: [i] }));
  }
  return lessons.map((label) => ({ label, members: columns.flatMap(({ lesson }, i) => (lesson === label ? i : [])) }));
}

/** @param {number[]} points */
const sum = (points) => Math.round(100 * points.reduce((total, more) => total + more, 0)) / 100;

/** @param {Marked} props */
export function Marks({ sheet, exported }) {
  const { summary, platform = "csv" } = sheet;
  const [chosen, choose] = useState(/** @type {{row: Row, group: Group} | undefined} */ (undefined));
  const [onlyRemarks, setOnlyRemarks] = useState(false);
  const remarked = sheet.rows.filter(({ remarks }) => remarks);
  const offered = downloads.filter(({ format }) => format === platform || !["canvas", "moodle"].includes(format));
  return (
    <>
      <div class="course-top">
        <p class="marking-totals" role="status">
          <b>{count(summary.marked, "student")} marked</b>
          <span>
            Mean {summary.mean} of {count(sheet.points, "point")}
          </span>
          {summary.unread > 0 && <span class="marking-trouble">{count(summary.unread, "file")} not read</span>}
          {summary.absent > 0 && <span class="marking-trouble">{summary.absent} with no file</span>}
        </p>
        <div class="course-tools">
          {offered.map(({ format, label, file }) => (
            <button
              key={format}
              type="button"
              class={classes("button", format === platform && "primary")}
              onClick={() => exported(format).then((blob) => download(file, blob), complain)}
            >
              {label}
            </button>
          ))}
        </div>
      </div>
      <div class="marking-results">
        <div class="marks">
          <Scroller>
            <MarkTable sheet={sheet} rows={onlyRemarks ? remarked : sheet.rows} onChoose={choose} />
          </Scroller>
          {remarked.length > 0 && (
            <label>
              <input type="checkbox" checked={onlyRemarks} onChange={() => setOnlyRemarks(!onlyRemarks)} /> Show only
              the {count(remarked.length, "row")} with a remark
            </label>
          )}
        </div>
        <Scroller key={chosen} class="marking-side">
          {chosen ? (
            <Answers {...chosen} columns={sheet.columns} onClose={() => choose(undefined)} />
          ) : (
            <ClassSummary {...summary} />
          )}
        </Scroller>
      </div>
    </>
  );
}

/** @param {{sheet: Sheet, rows: Row[], onChoose(chosen: {row: Row, group: Group}): void}} props */
function MarkTable({ sheet: { columns, points }, rows, onChoose }) {
  const groups = groupsOf(columns);
  return (
    <table aria-label="Marks">
      <thead>
        <tr>
          <th>Student</th>
          <th>Points</th>
          {groups.map(({ label }, i) => (
            <th key={i}>{label}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, i) => (
          <tr key={i}>
            <th scope="row" title={row.file}>
              <bdi>{row.student}</bdi>{" "}
              <bdi class="quiet">{(row.counted && row.read && row.id) || row.file || row.id}</bdi>
              {row.remarks && <p class="marking-trouble">{row.remarks.join(" ")}</p>}
            </th>
            <td>{row.read ? <b>{`${row.points} of ${points}`}</b> : row.file ? "Not read" : "No file"}</td>
            {groups.map((group, j) => (
              <Score key={j} row={row} group={group} columns={columns} onChoose={() => onChoose({ row, group })} />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** @param {{row: Row, group: Group, columns: Column[], onChoose(): void}} props */
function Score({ row, group: { members }, columns, onChoose }) {
  const marks = members.flatMap((i) => row.marks[i] ?? []);
  if (!marks.length) return <td class="quiet">–</td>;
  const [earned, most] = [sum(marks.map(({ points }) => points)), sum(members.map((i) => columns[i].points))];
  return (
    <td>
      <button
        type="button"
        class={classes("button", earned === most && "full-marks", earned === 0 && "no-marks")}
        onClick={onChoose}
      >
        {marks.some(({ findings }) => findings) ? `${earned} of ${most}` : "Not checked"}
      </button>
    </td>
  );
}

/** @param {{row: Row, group: Group, columns: Column[], onClose(): void}} props */
function Answers({ row, group, columns, onClose }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => box.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <section aria-label="Answers">
      <header class="course-top" ref={box}>
        <h3>{row.student}</h3>
        <button type="button" class="button" onClick={onClose}>
          Back to the summary
        </button>
      </header>
      {group.members.map((i) => {
        const mark = row.marks[i];
        return (
          mark && (
            <article key={i}>
              <h4>{columns[i].title}</h4>
              <p class="quiet">
                Hints seen: {mark.hints ?? 0}. {mark.solution_seen && "The student saw the solution."}
              </p>
              {mark.problem && <p class="condition-why">{mark.problem}</p>}
              <ul class="marking-list" aria-label="Conditions">
                {mark.findings?.map(({ name, met, why, earned, points, hidden }, j) => (
                  <li key={j} class={classes(met && "met")}>
                    <div>
                      <InlineProse text={name} /> {hidden && <span class="quiet">(hidden)</span>}
                      {why && <p class="condition-why">{why}</p>}
                    </div>
                    <b>{`${earned} of ${points}`}</b>
                  </li>
                ))}
              </ul>
              <div class="lesson-command">
                <Code text={mark.commands} />
              </div>
            </article>
          )
        );
      })}
    </section>
  );
}
