import outlines from "built-in/outlines.js";
import { useEffect } from "preact/hooks";
import { challengeName } from "../../session/course/outline.js";
import { record, visitsTo } from "../../session/course/record.js";
import { shelf, unshelve } from "../../session/course/shelf.js";
import { classes, count } from "../../ui/format.js";
import { complain } from "../../ui/notices.js";
import { writtenIn } from "../lesson/language.js";
import { notesShown } from "../lesson/progress.js";
import { recheckAll, rechecking } from "../lesson/recheck.js";
import { useHomework } from "./homework.js";
import { challengesOf, isDone, linkInto, nextLesson, requiredMinutes, stepsSeen } from "./standing.js";
import { YourWork } from "./YourWork.jsx";

/** @import { Outline } from "../../session/course/types" */

const weekNames = ["Keys", "The cluster", "Storage"];

export function CourseMap() {
  const challenges = outlines.flatMap(challengesOf);
  const solved = challenges.filter((challenge) => challenge.solved).length;
  const next = nextLesson();
  const homework = useHomework();
  useEffect(() => {
    recheckAll(outlines).catch(complain);
  }, [record.value.attempts, shelf.value.lessons.length]);
  const weeks = [...new Set(outlines.map(({ week }) => week ?? 0))];
  return (
    <div class="course-body">
      <header class="course-top">
        <div>
          <h2>Cassandra in three weeks</h2>
          <p>
            {count(outlines.length, "lesson")} about one company, AtlasMart. You have solved {solved} of{" "}
            {count(challenges.length, "challenge")}. {rechecking.value && "Your saved answers are being checked again…"}
          </p>
        </div>
        {next && (
          <a class="button primary" href={linkInto(next)}>
            {visitsTo(next.id) ? "Continue" : "Start"} lesson {outlines.indexOf(next) + 1}
          </a>
        )}
      </header>
      <CorePath />
      {weeks.map((week) => (
        <section key={week} aria-label={`Week ${week}`}>
          <h3>
            Week {week} <span>{weekNames[week - 1]}</span>
          </h3>
          <ul class="cards">
            {outlines.map(
              (outline, i) =>
                outline.week === week && (
                  <Card key={outline.id} address={outline.id} outline={outline} number={i + 1} />
                ),
            )}
            {homework.map(
              (outline) => outline.week === week && <Card key={outline.id} address={outline.id} outline={outline} />,
            )}
          </ul>
        </section>
      ))}
      {shelf.value.lessons.length > 0 && (
        <section aria-label="Added lessons">
          <h3>Added lessons</h3>
          <ul class="cards">
            {shelf.value.lessons.map(({ key, outline }) => (
              <Card key={key} address={key} outline={outline} />
            ))}
          </ul>
        </section>
      )}
      <div class="cards">
        <YourWork />
        <ForInstructors />
      </div>
    </div>
  );
}

function CorePath() {
  const core = outlines.filter((outline) => outline.core);
  const minutes = core.reduce((sum, outline) => sum + requiredMinutes(outline), 0);
  return (
    <section aria-label="Core path">
      <h3>
        Core path <span>{minutes} minutes</span>
      </h3>
      <p>
        These {core.length} lessons teach the data model. Take them in this order, and skip their optional steps if you
        have little time. All other lessons are optional.
      </p>
      <ol class="core-path">
        {core.map((outline) => (
          <li key={outline.id} class={classes(isDone(outline) && "done")}>
            <a href={linkInto(outline)}>{outline.title}</a>
            <span class="quiet">
              Lesson {outlines.indexOf(outline) + 1} · {isDone(outline) ? "✓ Done" : `${requiredMinutes(outline)} min`}
            </span>
          </li>
        ))}
      </ol>
    </section>
  );
}

/** @param {{address: string, outline: Outline, number?: number}} props homework and added lessons have no number */
function Card({ address, outline, number }) {
  const challenges = challengesOf(outline);
  const steps = outline.steps.length;
  const read = stepsSeen(outline).size;
  const done = isDone(outline);
  const minutes = requiredMinutes(outline);
  const facts = [
    number && (outline.core ? "Core" : "Optional"),
    minutes < outline.minutes ? `${minutes} min, or ${outline.minutes} with the optional steps` : `${minutes} min`,
  ];
  return (
    <li class={classes("card", done && "done")}>
      <h4 {...writtenIn(outline.language)}>
        <a href={linkInto(outline, address)}>
          {number && `${number}. `}
          {outline.title}
        </a>
      </h4>
      <p class={classes("quiet", number !== undefined && outline.core && "core")}>
        {facts.filter(Boolean).join(" · ")}
      </p>
      <p {...writtenIn(outline.language)}>{outline.summary}</p>
      <ul class="card-challenges">
        {challenges.map(({ title, step, optional, solved }) => (
          <li key={step} class={classes(solved && "met")}>
            <span role="img" aria-label={solved ? "Solved:" : "Not solved:"}>
              {solved ? "✓" : "○"}
            </span>
            <span>
              <a href={`#/lesson/${address}/${step}`} {...writtenIn(outline.language)}>
                {challengeName(title)}
              </a>
              {optional && <small class="quiet"> optional</small>}
            </span>
          </li>
        ))}
      </ul>
      <footer class="quiet">
        <progress aria-label="Steps seen" value={read} max={steps} />
        <span>{done ? "✓ Done" : `${read} of ${count(steps, "step")}`}</span>
        {address !== outline.id && (
          <button type="button" class="button" onClick={() => unshelve({ key: address })}>
            Remove
          </button>
        )}
      </footer>
    </li>
  );
}

const ForInstructors = () => (
  <section class="card" aria-label="For instructors">
    <h3>For instructors</h3>
    <p>
      <a href="#/course/write">Write a lesson</a>, or change one of these. <a href="#/course/mark">Mark hand-ins</a> by
      replaying them. Neither needs a server.
    </p>
    <label>
      <input
        type="checkbox"
        checked={notesShown.value}
        onChange={({ currentTarget }) => {
          notesShown.value = currentTarget.checked;
        }}
      />{" "}
      Show speaker notes in lessons
    </label>
  </section>
);
