// Keeps the cluster where the lesson's text expects it. The state at any block is a replay of the scripts before it.
import { signal } from "@preact/signals";
import { numberAt, stepName } from "../../session/course/outline.js";
import { formerTitle, guessesIn, saveGuess, saveWork, workAt } from "../../session/course/record.js";
import { history, restore, run } from "../../session/session.js";
import { presenting } from "../../ui/mode.js";
import { watchSession } from "./runs.js";

/** @import { Block, Lesson } from "../../session/course/types" */

/** The commands of the open step that have been run. */
export const ran = signal(/** @type {Block[]} */ ([]));
/** Whether getting back to the lesson's cluster undid commands of the student's own. */
export const setAside = signal(false);
/** Whether the open step's drawing has been matched, or its challenge solved, now or on an earlier visit. */
export const solved = signal(false);
/** The choice of someone who was shown an answer without guessing. */
export const noGuess = -1;
export const notesShown = signal(false);
/** The choice made at each question. */
export const answers = signal(/** @type {Map<Block, number>} */ (new Map()));

/** Longer commands of the student's own are kept only in History, whose storage is far larger. */
const mostSavedCharacters = 100_000;

/** @typedef {{lesson: Lesson, index: number, stop?: () => void}} Visit */
/** @type {Visit | undefined} */
let open;

/** @param {Block[]} blocks */
const scripts = (blocks) => blocks.filter(({ kind }) => kind === "setup" || kind === "command").map(({ text }) => text);

/** @param {Lesson} lesson @param {Block} block */
function blocksBefore(lesson, block) {
  const blocks = lesson.steps.flatMap((step) => step.blocks);
  return blocks.slice(0, blocks.indexOf(block));
}

/** @param {Lesson} lesson @param {Block} block */
export const scriptsBefore = (lesson, block) => scripts(blocksBefore(lesson, block));

/** @param {Lesson} lesson @param {string[]} wanted the scripts whose effects the cluster should show
 * @param {boolean} worthTelling */
function rewind(lesson, wanted, worthTelling = true) {
  const blocks = lesson.steps.flatMap((step) => step.blocks);
  const [known, files] = [scripts(blocks), blocks.filter(({ kind }) => kind === "file")];
  return restore(wanted, files).then(
    (undone) => {
      // Neither another lesson's scripts nor an attempt at a challenge, which is saved, are worth a warning.
      setAside.value = worthTelling && undone.some((script) => !known.includes(script));
    },
    () => {},
  );
}

/** @param {Visit} visit */
const keyOf = ({ lesson, index }) => ({
  lesson: lesson.id,
  step: stepName(lesson.steps, index),
  number: numberAt(lesson, index),
});

/** The titles under which a step's work may be saved: its own, and one from an earlier edition. @param {Visit} visit */
function titlesOf({ lesson, index }) {
  const own = stepName(lesson.steps, index);
  const former = formerTitle(
    lesson.id,
    numberAt(lesson, index),
    lesson.steps.map(({ title }) => title),
  );
  return former ? [own, former] : [own];
}

/** @param {Visit} visit */
const questionsOf = ({ lesson, index }) => lesson.steps[index].blocks.filter(({ kind }) => kind === "predict");

/** The lesson's scripts up to the last of this step's commands that has run. @param {Visit} visit */
const scriptsSoFar = ({ lesson, index }) =>
  scripts([
    ...lesson.steps.slice(0, index).flatMap((step) => step.blocks),
    ...lesson.steps[index].blocks.filter((block) => block.kind === "setup" || ran.peek().includes(block)),
  ]);

/** Saves what the open step needs to look the same after a reload. @param {Visit} visit */
function saveStep(visit) {
  if (visit !== open || presenting.peek()) return;
  const [expected, all] = [scriptsSoFar(visit), history.peek().map(({ script }) => script)];
  const parting = expected.findIndex((script, i) => script !== all[i]);
  const shared = parting < 0 ? expected.length : parting;
  const own = all.slice(shared);
  // Once a goal is on screen, the commands are an attempt, which is saved as one.
  const atGoal = visibleBlocks(visit.lesson.steps[visit.index].blocks).some(({ kind }) => kind === "goal");
  const kept = !atGoal && own.join("").length <= mostSavedCharacters;
  saveWork({
    ...keyOf(visit),
    ran: ran.peek().length,
    undone: kept ? expected.length - shared : 0,
    own: kept ? own : [],
  });
}

/** @param {Visit} visit */
function recallGuesses(visit) {
  const recalled = new Map(answers.peek());
  const [guesses, questions] = [guessesIn(visit.lesson.id, titlesOf(visit)), questionsOf(visit)];
  const reworded = guesses.filter(({ question }) => !questions.some(({ text }) => text === question));
  for (const [i, block] of questions.entries()) {
    const { text, choices = [] } = block;
    const guess =
      guesses.findLast(({ question }) => question === text) ??
      reworded.findLast(({ positions }) => positions?.[0] === i);
    const choice = choices.find(({ text }) => text === guess?.choice) ?? choices[guess?.positions?.[1] ?? -1];
    if (choice) recalled.set(block, choices.indexOf(choice));
  }
  answers.value = recalled;
}

/** A step that is reached from another of its lesson starts afresh. Otherwise it is as the student left it.
 * @param {Lesson} lesson @param {number} index */
export function openStep(lesson, index) {
  const left = open;
  /** @type {Visit} */
  const visit = { lesson, index };
  const turned = left?.lesson === lesson && left.index !== index;
  const saved = presenting.peek()
    ? undefined
    : titlesOf(visit)
        .map((step) => workAt({ lesson: lesson.id, step }))
        .find(Boolean);
  const afresh = { ...keyOf(visit), ran: 0, undone: 0, own: [] };
  const work = saved && !turned ? saved : afresh;
  left?.stop?.();
  open = visit;
  if (saved && turned) saveWork(afresh);
  ran.value = lesson.steps[index].blocks.filter(({ kind }) => kind === "command").slice(0, work.ran);
  solved.value = false;
  if (!presenting.peek()) recallGuesses(visit);
  const expected = scriptsSoFar(visit);
  const wanted = [...expected.slice(0, Math.max(expected.length - work.undone, 0)), ...work.own];
  // After a reload, the session holds what this step held.
  const from = left ?? (saved && visit);
  rewind(lesson, wanted, from?.lesson === lesson && !lesson.steps[from.index].challenge).then(() => {
    if (open === visit) visit.stop = watchSession((hasRun) => hasRun && saveStep(visit));
  });
}

/** @param {Lesson} lesson @param {Block} block
 * @param {() => Promise<unknown>} [prepare] runs once the cluster is as it was before the block */
export async function runBlock(lesson, block, prepare) {
  const visit = open;
  const before = blocksBefore(lesson, block);
  await rewind(lesson, scripts(before));
  await prepare?.();
  if (visit !== open) return;
  await run(block.text, { given: true });
  if (!visit || visit !== open) return;
  ran.value = [...ran.value.filter((other) => before.includes(other)), block];
  saveStep(visit);
}

/** @param {Block} block @param {number} choice */
export function answer(block, choice) {
  answers.value = new Map(answers.value).set(block, choice);
  const chosen = block.choices?.[choice];
  if (!open || !chosen || presenting.peek()) return;
  const positions = [Math.max(questionsOf(open).indexOf(block), 0), choice];
  saveGuess({ ...keyOf(open), question: block.text, choice: chosen.text, positions });
}

/** Whether a question's answer may be shown: once the next command has run or, with none to come, once it is answered.
 * @param {Block[]} blocks @param {Block} question */
export function isRevealed(blocks, question) {
  const command = nextCommand(blocks, question);
  return command ? ran.value.includes(command) : answers.value.has(question);
}

/** @param {Block[]} blocks @param {Block} block */
export const nextCommand = (blocks, block) =>
  blocks.slice(blocks.indexOf(block)).find(({ kind }) => kind === "command");

/** Whether a block is a challenge's goal or a drawn one. @param {Block} [block] */
export const isGoal = (block) => block?.kind === "goal" || block?.kind === "drawing";

/** A step's blocks, up to the first that is waiting for the student. @param {Block[]} blocks */
export function visibleBlocks(blocks) {
  const waiting = blocks.findIndex((block) =>
    isGoal(block)
      ? !solved.value
      : (block.kind === "command" || (block.kind === "predict" && !nextCommand(blocks, block))) &&
        !isRevealed(blocks, block),
  );
  return waiting < 0 ? blocks : blocks.slice(0, waiting + 1);
}
