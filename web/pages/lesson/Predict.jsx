import { classes } from "../../ui/format.js";
import { useLanguage } from "./language.js";
import { InlineProse, Prose } from "./Prose.jsx";
import { answer, answers, isRevealed, nextCommand } from "./progress.js";
import { awaited } from "./showing.js";

/** @import { Block, Choice } from "../../session/course/types" */

/** Whether a question's answer is out. It waits while the stage plays the command that shows it.
 * @param {Block[]} blocks @param {Block} question */
export function isAnswerOut(blocks, question) {
  const awaitsStage = awaited.value !== undefined && awaited.value === nextCommand(blocks, question);
  return isRevealed(blocks, question) && !awaitsStage;
}

/** The student's choices that have an explanation, for the questions whose answer this block has shown.
 * @param {Block[]} blocks @param {Block} block */
export const choicesExplainedAfter = (blocks, block) =>
  blocks
    .filter((other) => other.choices && (nextCommand(blocks, other) ?? other) === block && isAnswerOut(blocks, other))
    .flatMap((question) => question.choices?.[answers.value.get(question) ?? -1] ?? [])
    .filter(({ explanation }) => explanation);

/** @param {{choice: Choice}} props */
export const Explanation = ({ choice: { text, correct, explanation = "" } }) => (
  <div class={classes("aside explanation", correct ? "right" : "wrong")} role="note" aria-label="About your choice">
    <b>
      {correct ? "✓ You chose the right answer:" : "✗ You chose:"} <InlineProse text={text} />
    </b>
    <Prose text={explanation} />
  </div>
);

/** @param {{block: Block, revealed: boolean}} props */
export function Predict({ block, revealed }) {
  const chosen = answers.value.get(block);
  return (
    <fieldset class="predict" dir={useLanguage().dir}>
      <legend>
        <b dir="ltr">Predict</b> <InlineProse text={block.text} />
      </legend>
      {block.choices?.map(({ text, correct }, i) => {
        const verdict = revealed && (correct ? "right" : i === chosen && "wrong");
        // Once the answer is out, the other choices give their room to the explanation.
        if (revealed && !verdict) return null;
        return (
          <button
            key={text}
            type="button"
            class={classes("choice", verdict)}
            aria-pressed={i === chosen}
            aria-disabled={revealed}
            onClick={() => revealed || answer(block, i)}
          >
            <InlineProse text={text} />
            {verdict === "right" && <b>✓ {i === chosen ? "you were right" : "answer"}</b>}
            {verdict === "wrong" && <b>✗ your guess</b>}
          </button>
        );
      })}
    </fieldset>
  );
}
