import { useRef } from "preact/hooks";
import { stepLink } from "../../session/course/outline.js";
import { classes, count } from "../../ui/format.js";
import { advanceScene, moving, paused, reveal, skip, withheld } from "../stage/player.js";
import { answer, isGoal, isRevealed, noGuess, ran, solved } from "./progress.js";
import { playBlock, playing } from "./showing.js";

/** @import { Block, Place } from "../../session/course/types" */

/** @param {Place} place @param {Block | undefined} last the last block in sight
 * @returns {{label: string, act(): unknown, aside?: boolean}} `aside` if the student has something better to do */
function nextThing({ address, lesson, index }, last) {
  const { blocks } = lesson.steps[index];
  if (withheld.value) return { label: "Show it", act: reveal };
  if (playing.value && !moving.value) return { label: advanceScene.value ? "Starting…" : "Try it", act() {} };
  if (moving.value) {
    const act = () => {
      paused.value = !paused.value;
    };
    return { label: paused.value ? "Continue" : "Pause", act };
  }
  if (last?.kind === "command" && !ran.value.includes(last))
    return { label: "Try it", act: () => playBlock(lesson, last) };
  if (last?.kind === "predict" && !isRevealed(blocks, last))
    return { label: "Show the answer", act: () => answer(last, noGuess) };
  const isLast = index === lesson.steps.length - 1;
  const act = () => {
    location.hash = isLast ? "#/course" : stepLink({ address, lesson }, index + 1);
  };
  return { label: isLast ? "Finish" : "Next", act, aside: isGoal(last) && !solved.value };
}

/** In an optional step, a link to the next step that is not optional. @param {Place} place */
function SkipOptional(place) {
  const { lesson, index } = place;
  if (!lesson.steps[index].optional_minutes) return null;
  const next = lesson.steps.findIndex((step, i) => i > index && !step.optional_minutes);
  const skipped = (next < 0 ? lesson.steps.length : next) - index;
  return (
    <a class="plain-button skip-optional" href={next < 0 ? "#/course" : stepLink(place, next)}>
      Skip {count(skipped, "optional step")}
    </a>
  );
}

/** One button that always does the next thing, and so keeps the keyboard's focus from step to step.
 * @param {{place: Place, last: Block | undefined}} props */
export function Onward({ place, last }) {
  const { label, act, aside } = nextThing(place, last);
  const pressed = useRef(label);
  /** @param {MouseEvent} event */
  function onClick({ detail }) {
    // The second half of a double click was not meant for the button's next meaning.
    if (detail === 2 && label !== pressed.current) return;
    pressed.current = label;
    act();
  }
  return (
    <footer>
      {place.index > 0 && (
        <a class="plain-button back" href={stepLink(place, place.index - 1)}>
          Back
        </a>
      )}
      {moving.value && !withheld.value && (
        <button type="button" class="plain-button" onClick={skip}>
          Skip
        </button>
      )}
      {!moving.value && <SkipOptional {...place} />}
      <button type="button" class={classes("button onward", !aside && "primary")} onClick={onClick}>
        {label}
      </button>
    </footer>
  );
}
