import { Scroller } from "../../ui/Panel.jsx";
import { Code } from "../../views/code/Code.jsx";
import { Aside } from "../lesson/Aside.jsx";
import { Conditions, Markers } from "../lesson/Conditions.jsx";
import { OwningLesson, writtenIn } from "../lesson/language.js";
import { Material } from "../lesson/Material.jsx";
import { InlineProse, Prose } from "../lesson/Prose.jsx";

/** @import { Block, Lesson, Step } from "../../session/course/types" */

/** The step that holds the cursor, with nothing hidden.
 * @param {{lesson?: Lesson, index: number, onChoose(step: Step): void}} props */
export function Preview({ lesson, index, onChoose }) {
  const step = lesson?.steps[index];
  return (
    <section class="panel lesson workshop-preview" aria-label="Preview">
      {lesson && step && (
        <OwningLesson.Provider value={lesson}>
          <p class="quiet lesson-place">
            <span class="clipped">{lesson.title}</span>
            <span>{lesson.minutes} min</span>
          </p>
          <select
            aria-label="Step"
            onChange={({ currentTarget }) => onChoose(lesson.steps[currentTarget.selectedIndex])}
          >
            {lesson.steps.map(({ title }, i) => (
              <option key={i} selected={i === index}>
                {i + 1}. {title}
              </option>
            ))}
          </select>
          <h2 {...writtenIn(lesson.language)}>{step.title}</h2>
          <Scroller class="lesson-body">
            {step.blocks.map((block, i) => (
              <PreviewBlock key={i} step={step} block={block} />
            ))}
            <Aside label="Speaker notes" text={step.notes} />
            {step === lesson.steps.at(-1) && <Aside label="Further reading" text={lesson.reading} />}
          </Scroller>
        </OwningLesson.Provider>
      )}
    </section>
  );
}

/** @param {{text: string}} props */
const Script = ({ text }) => (
  <div class="lesson-command">
    <Code text={text} />
  </div>
);

/** @param {{step: Step, block: Block}} props */
function PreviewBlock({ step: { challenge }, block }) {
  switch (block.kind) {
    case "command":
      return <Script text={block.text} />;
    case "view":
      return <p class="quiet">The stage turns to: {Object.values(block.target ?? {}).join(", ")}</p>;
    case "predict":
      return (
        <div class="predict">
          <Prose text={block.text} />
          {block.choices?.map(({ text, correct, explanation }, i) => (
            <div key={i} class={correct ? "choice right" : "choice"}>
              <div>
                <InlineProse text={text} />
                {explanation && (
                  <div class="quiet">
                    <Prose text={explanation} />
                  </div>
                )}
              </div>
              {correct && <b>✓ answer</b>}
            </div>
          ))}
        </div>
      );
    case "drawing":
      return (
        <div class="challenge-help">
          <p class="quiet">The student is shown the partitions that this script makes.</p>
          <Script text={block.text} />
          <Aside label="Hint" text={block.hint} />
        </div>
      );
    case "goal":
      return (
        challenge && (
          <div class="challenge-help">
            <div class="goal">
              <Prose text={block.text} />
              <Markers challenge={challenge} />
              <Conditions challenge={challenge} withPoints />
            </div>
            {challenge.hints.map((text, i) => (
              <Aside key={i} label={`Hint ${i + 1}`} text={text} />
            ))}
            <Script text={challenge.solution} />
          </div>
        )
      );
    default:
      return <Material block={block} />;
  }
}
