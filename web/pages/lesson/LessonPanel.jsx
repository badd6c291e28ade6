import "./lesson.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import { stepLink } from "../../session/course/outline.js";
import { history } from "../../session/session.js";
import { lazy } from "../../ui/Lazy.jsx";
import { Scroller } from "../../ui/Panel.jsx";
import { Code } from "../../views/code/Code.jsx";
import { lastCommand, typingIsNext } from "../stage/direction.js";
import { Aside } from "./Aside.jsx";
import { OwningLesson, writtenIn } from "./language.js";
import { Material } from "./Material.jsx";
import { Onward } from "./Onward.jsx";
import { choicesExplainedAfter, Explanation, isAnswerOut, Predict } from "./Predict.jsx";
import { Prose } from "./Prose.jsx";
import { pointStage } from "./pointing.js";
import { isGoal, notesShown, ran, setAside, solved } from "./progress.js";
import { blocksInSight, playBlock, playing } from "./showing.js";
import { useNewestInSight } from "./useNewestInSight.js";

/** @import { Block, Place } from "../../session/course/types" */

const Goal = lazy(() => import("./Challenge.jsx").then((module) => module.Goal));
const DrawnGoal = lazy(() => import("./Drawing.jsx").then((module) => module.DrawnGoal));

/** Whose the last command in the history is. @param {Place} place @param {Block[]} blocks those in sight */
function ownerOfLastCommand({ lesson }, blocks) {
  const last = history.value.at(-1)?.script;
  const isLessons =
    last === undefined ||
    lesson.steps.some((step) => step.blocks.some(({ kind, text }) => kind !== "drawing" && text === last));
  if (playing.value) return last === playing.value.text ? "lesson" : "past";
  if (!isLessons) return "own";
  // A step of format 1 cannot ask for an earlier result, so it gets one unless it has a command or a goal to come.
  const startsClean = lesson.format > 1 || blocks.some((block) => block.kind === "command" || isGoal(block));
  return startsClean && ran.value.length === 0 ? "past" : "lesson";
}

/** @param {Place & {visit: number}} props a new visit starts the step afresh */
export function LessonPanel({ visit, ...place }) {
  const { lesson, index } = place;
  const step = lesson.steps[index];
  const blocks = blocksInSight(step.blocks);
  const goal = blocks.find(isGoal);
  const body = blocks.flatMap((block) => [
    <LessonBlock key={block.line} place={place} block={block} />,
    ...choicesExplainedAfter(step.blocks, block).map((choice, i) => (
      <Explanation key={`${block.line} ${i}`} choice={choice} />
    )),
  ]);
  const box = useNewestInSight(visit, body.length);
  const heading = useRef(/** @type {HTMLHeadingElement | null} */ (null));
  const owner = ownerOfLastCommand(place, blocks);
  useLayoutEffect(() => {
    lastCommand.value = owner;
    const byGesture = !step.challenge && blocks.some(({ target }) => target?.controls?.includes("key"));
    typingIsNext.value = Boolean(goal) && !solved.value && !byGesture;
  });
  useLayoutEffect(() => pointStage(lesson, blocks), [visit, step, blocks.findLast(({ kind }) => kind === "view")]);
  useLayoutEffect(() => {
    if (document.activeElement === document.body) heading.current?.focus({ preventScroll: true });
  }, [visit, blocks.length]);
  const isEnd = index === lesson.steps.length - 1 && blocks.length === step.blocks.length;
  return (
    <OwningLesson.Provider value={lesson}>
      <section class="panel lesson" aria-label="Lesson">
        <StepList {...place} />
        <h2 aria-live="polite" ref={heading} tabIndex={-1} {...writtenIn(lesson.language)}>
          {step.title}
        </h2>
        <Scroller key={visit} class="lesson-body" boxRef={box}>
          {notesShown.value && (
            <Aside label={`Speaker notes · lesson of ${lesson.minutes} minutes`} text={step.notes} />
          )}
          {body}
          {isEnd && lesson.reading && (
            <details class="lesson-setup">
              <summary class="quiet">Further reading</summary>
              <Prose text={lesson.reading} />
            </details>
          )}
        </Scroller>
        {goal && step.challenge && <Goal key={`goal ${visit}`} {...place} goal={goal} challenge={step.challenge} />}
        {goal?.kind === "drawing" && <DrawnGoal key={`drawing ${visit}`} {...place} goal={goal} />}
        {setAside.value && (
          <p class="quiet">Your own commands were undone, so that the picture matches the text. They are in History.</p>
        )}
        <Onward place={place} last={blocks.at(-1)} />
      </section>
    </OwningLesson.Provider>
  );
}

/** @param {Place} place */
function StepList({ address, lesson, index }) {
  return (
    <p class="quiet lesson-place">
      <span class="clipped" {...writtenIn(lesson.language)}>
        {lesson.title}
      </span>
      <label>
        step {index + 1} of {lesson.steps.length}
        <select
          aria-label="Steps"
          value={index}
          onChange={({ currentTarget }) => {
            location.hash = stepLink({ address, lesson }, currentTarget.selectedIndex);
          }}
        >
          {lesson.steps.map(({ title, optional_minutes }, i) => (
            <option key={i} value={i}>{`${i + 1}. ${title}${optional_minutes ? " (optional)" : ""}`}</option>
          ))}
        </select>
      </label>
    </p>
  );
}

/** @param {{place: Place, block: Block}} props */
function LessonBlock({ place, block }) {
  const { lesson, index } = place;
  const { blocks } = lesson.steps[index];
  switch (block.kind) {
    case "predict":
      return <Predict block={block} revealed={isAnswerOut(blocks, block)} />;
    case "command":
      return (
        <div class="lesson-command" data-anchor={playing.value === block ? "statement" : undefined}>
          <Code text={block.text} />
          {ran.value.includes(block) && playing.value !== block && (
            <button type="button" class="button replay" onClick={() => playBlock(lesson, block)}>
              Replay
            </button>
          )}
        </div>
      );
    default:
      return <Material block={block} />;
  }
}
