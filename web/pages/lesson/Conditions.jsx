import "./challenge.css";
import { classes, count } from "../../ui/format.js";
import { InlineProse } from "./Prose.jsx";

/** @import { Challenge, Finding } from "../../session/course/types" */

/** Without findings, nothing has been tried yet.
 * @param {{challenge: Challenge, findings?: Finding[], withPoints?: boolean}} props */
export function Conditions({ challenge, findings = [], withPoints }) {
  return (
    <ul class="conditions" aria-label="Conditions">
      {challenge.conditions.map((name, i) => {
        const { met, why } = findings[i] ?? {};
        const query = challenge.queries?.[i];
        const { points, hidden } = challenge.worths[i];
        // One cause is told once.
        const isNews = findings.findIndex((other) => other.why === why) === i;
        return (
          <li key={i} class={classes(met && "met")}>
            <span role="img" aria-label={met ? "Met:" : "Not met:"}>
              {met ? "✓" : "○"}
            </span>
            <div>
              <InlineProse text={name} />
              {withPoints && (
                <>
                  {" "}
                  <span class="quiet condition-worth">
                    ({count(points, "point")}
                    {hidden && ", hidden from students"})
                  </span>
                </>
              )}
              {query && !met && <Wanted query={query} />}
              {why && isNews && <p class="condition-why">{why}</p>}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

/** What a SELECT must return and may use, as far as the author tells it.
 * @param {{query: NonNullable<Challenge["queries"]>[number]}} props */
function Wanted({ query: { returns, listed } }) {
  if (returns.length + listed.length === 0) return null;
  // A total may come from a counter, so the student need not write the function.
  const verb = returns.some((value) => value.startsWith("sum(")) ? "The result must equal" : "Select";
  return (
    <p class="quiet">
      {returns.length > 0 && (
        <>
          {verb} <code>{returns.join(", ")}</code>.{" "}
        </>
      )}
      {listed.length > 0 && (
        <>
          You can use <code>:{listed.join(" :")}</code>.
        </>
      )}
    </p>
  );
}

/** @param {{challenge: Challenge, begun?: boolean}} props the instructions make way once the student has begun */
export function Markers({ challenge: { markers }, begun }) {
  if (!markers) return null;
  return (
    <div class="markers">
      {!begun && <p class="quiet">Create tables. Write and read with these markers:</p>}
      <ul aria-label="Markers">
        {markers.map(({ name, type }) => (
          <li key={name}>
            <code>:{name}</code> <span class="quiet">{type}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
