import "./challenge.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import { homeOf } from "../../session/course/outline.js";
import { attemptAt, saveAttempt } from "../../session/course/record.js";
import { run } from "../../session/session.js";
import { classes, count, shorten } from "../../ui/format.js";
import { Scroller } from "../../ui/Panel.jsx";
import { Code } from "../../views/code/Code.jsx";
import { Aside } from "./Aside.jsx";
import { checking, isSolved, startOver, trouble, verdict, watchAttempt } from "./attempt.js";
import { Conditions, Markers } from "./Conditions.jsx";
import { DrawnSolution } from "./Drawing.jsx";
import { Prose } from "./Prose.jsx";

/** @import { Task } from "./attempt.js" */

const mostTryCharacters = 2000;

/** The goal and its conditions, which stay in sight while the rest of the step scrolls. @param {Task} task */
export function Goal(task) {
  const { lesson, challenge, goal } = task;
  useLayoutEffect(() => watchAttempt(task), []);
  const { hints } = attemptAt(homeOf(lesson, challenge), challenge.id);
  const { findings, passed } = verdict.value ?? {};
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => {
    // News of the latest command must not be hidden below the fold.
    if (!box.current) return;
    box.current.scrollTop = 0;
    const news = box.current.querySelector(".condition-why")?.getBoundingClientRect();
    if (news) box.current.scrollTop = news.bottom - box.current.getBoundingClientRect().bottom;
  }, [findings, trouble.value]);
  const { withheld } = challenge;
  const points = challenge.worths.reduce((sum, { points }) => sum + points, 0);
  const met = withheld
    ? `${verdict.value?.earned ?? 0} of ${count(points, "point")}`
    : `${findings?.filter(({ met }) => met).length ?? 0} of ${challenge.conditions.length} met`;
  const offered = challenge.hints.length + (withheld ? 0 : 1);
  const standing = passed ? "✓ Solved" : isSolved(task) ? `Solved before · ${met}` : met;
  return (
    <section class={classes("goal", passed ? "passed" : (findings || hints > 0) && "begun")} aria-label="Goal">
      <header>
        <b role="status">{checking.value ? "Checking…" : standing}</b>
        {hints < offered && (
          <button
            type="button"
            class="button"
            onClick={() => saveAttempt(homeOf(lesson, challenge), challenge.id, { hints: hints + 1 })}
          >
            {hints < challenge.hints.length ? `Hint ${hints + 1} of ${challenge.hints.length}` : "Show solution"}
          </button>
        )}
        <button type="button" class="button" onClick={() => startOver(task)}>
          Start over
        </button>
      </header>
      <Scroller boxRef={box}>
        <Prose text={goal.text} />
        <Story {...task} />
        {trouble.value && (
          <p class="condition-why" role="alert">
            {trouble.value}
          </p>
        )}
        <Markers challenge={challenge} begun={Boolean(findings) || hints > 0} />
        <Conditions challenge={challenge} findings={findings} withPoints={Boolean(withheld)} />
        {Boolean(withheld?.points) && (
          <p class="quiet">Your instructor checks more conditions, for {count(withheld?.points ?? 0, "more point")}.</p>
        )}
        {challenge.drawn && <DrawnSolution {...task} />}
      </Scroller>
      <Help {...task} />
    </section>
  );
}

/** The earlier steps, for a challenge whose questions must be worked out from them. @param {Task} task */
function Story({ lesson, index, challenge }) {
  if (!challenge.queries?.some(({ returns }) => returns.length === 0) || index === 0) return null;
  const passages = lesson.steps.slice(0, index).flatMap(({ title, blocks }) => {
    const prose = blocks.filter(({ kind }) => kind === "prose").map(({ text }) => text);
    return blocks.some(({ kind }) => kind === "outcomes") ? [] : [`### ${title}`, ...prose];
  });
  return (
    <details class="lesson-setup story">
      <summary class="quiet">Read the story again</summary>
      <Prose text={passages.join("\n\n")} />
    </details>
  );
}

/** The hints asked for so far, and at last the solution. They scroll apart from the conditions.
 * @param {Task} task */
function Help(task) {
  const { lesson, challenge } = task;
  const { hints, earlier = [] } = attemptAt(homeOf(lesson, challenge), challenge.id);
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  const hintsAtFirst = useRef(hints);
  useLayoutEffect(() => {
    const newest = box.current?.lastElementChild;
    if (hints <= hintsAtFirst.current || !(newest instanceof HTMLElement)) return;
    box.current?.scrollBy(0, newest.getBoundingClientRect().top - box.current.getBoundingClientRect().top);
    // The button that showed the solution is gone.
    if (document.activeElement === document.body) newest.focus({ preventScroll: true });
  }, [hints]);
  const taken = [
    ...(verdict.value?.writes ?? []),
    ...(verdict.value?.findings ?? []).flatMap((f) => f.statement ?? []),
  ];
  return (
    <Scroller class="challenge-help" boxRef={box}>
      {taken.length > 0 && (
        <details class="lesson-setup">
          <summary class="quiet">Which of your statements are being checked</summary>
          <Code text={taken.join("\n")} />
        </details>
      )}
      {earlier.length > 0 && (
        <details class="lesson-setup">
          <summary class="quiet">Your other tries ({earlier.length})</summary>
          {earlier.map((scripts, i) => (
            <div key={i} class="lesson-command">
              <Code text={shorten(scripts.join("\n"), mostTryCharacters)} />
              <button type="button" class="button" onClick={() => startOver(task, scripts)}>
                Go back to this
              </button>
            </div>
          ))}
        </details>
      )}
      {challenge.hints.slice(0, hints).map((text, i) => (
        <Aside key={i} label={`Hint ${i + 1}`} text={text} />
      ))}
      {hints > challenge.hints.length && !challenge.withheld && (
        <div class="lesson-command" role="note" aria-label="Solution" tabIndex={-1}>
          <button type="button" class="button" onClick={() => startOver(task).then(() => run(challenge.solution))}>
            Start over with this
          </button>
          <Code text={challenge.solution} />
        </div>
      )}
    </Scroller>
  );
}
