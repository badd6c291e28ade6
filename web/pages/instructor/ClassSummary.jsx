import { count } from "../../ui/format.js";
import { InlineProse } from "../lesson/Prose.jsx";

const mostListed = 5;

/** The downloaded summary lists every condition and every group. @param {import("../../engine/go/marking").Summary} summary */
export const ClassSummary = ({ failures, varied, twins }) => (
  <section aria-label="Class summary">
    <h3>Conditions most often failed</h3>
    {!failures.length && <p class="quiet">Nobody failed a condition.</p>}
    {varied && failures.length > 0 && <p class="quiet">The wording is that of one variant.</p>}
    <ul class="marking-list">
      {failures.slice(0, mostListed).map(({ challenge, condition, failed, tried }, i) => (
        <li key={i}>
          <div>
            <InlineProse text={condition} />
            <p class="quiet">{challenge}</p>
          </div>
          <b>
            {failed} of {tried}
            <progress aria-label="Share who failed" value={failed} max={tried} />
          </b>
        </li>
      ))}
    </ul>
    <h3>Identical answers</h3>
    <p class="quiet">
      {twins.length
        ? "They change no mark. Short answers are often the same by chance."
        : "No two students gave the same answer."}
    </p>
    {twins.slice(0, mostListed).map(({ challenge, students }, i) => (
      <details key={i}>
        <summary>
          {challenge}: {count(students.length, "student")}
        </summary>
        <p class="quiet">{students.join("; ")}</p>
      </details>
    ))}
    {twins.length > mostListed && <p class="quiet">The downloaded summary has all {twins.length} groups.</p>}
  </section>
);
