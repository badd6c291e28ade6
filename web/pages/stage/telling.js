// What the sentence says, and what is left for the result to say. Neither repeats the other.
import { computed } from "@preact/signals";
import { eventCursor, isWorking, outcome } from "../../session/session.js";
import { enlarged } from "../../ui/mode.js";
import { hasDelays } from "../../views/cue.js";
import { sentenceOf } from "../../views/sentence.js";
import { depth, instruments, lastCommand, remark, resultTab, stepControls } from "./direction.js";
import { shot, withheld } from "./player.js";

/** The moment that is shown, in words. */
export const sentence = computed(() => {
  const { scene, cue } = shot.value;
  if (isWorking.value) return "Working…";
  if (withheld.value) return "What will happen? The next press shows it.";
  if (cue.phase === "rest" && remark.value?.outcome === outcome.value) return remark.value.text;
  const detailed = eventCursor.value !== undefined || instruments.value;
  const simple = depth.value === "storage" ? "inside" : "plain";
  return scene && sentenceOf(cue, scene, detailed ? "detailed" : simple);
});

/** Whether the stage shows only what a lesson's step asks for. */
export const guided = computed(() => Boolean(stepControls.value) && !instruments.value);

/** Whether times are shown. A lesson shows none until a step sets a delay or opens the sequence. */
export const timed = computed(() => {
  const { scene } = shot.value;
  return !stepControls.value || resultTab.value === "Sequence" || Boolean(scene && hasDelays(scene));
});

/** @param {import("../../engine/types").Result} result */
export const hasOutput = ({ error, rows, warnings, trace, race, text = "" }) =>
  Boolean(
    error ||
      race?.some(({ ok, stats }) => !ok && !stats) ||
      rows ||
      warnings?.length ||
      trace ||
      text.trim().includes("\n"),
  );

/** @param {import("../../engine/types").Result} result */
export const saysMore = (result) => hasOutput(result) || Boolean(result.differences);

/** Whether the result has a panel. In a lesson, it has one only if it says more than the sentence. */
export const answering = computed(() => {
  const speaks = lastCommand.value !== "past" && !withheld.value && outcome.value.results.some(saysMore);
  return !guided.value || speaks || Boolean(resultTab.value) || enlarged.value === "result";
});

/** Whether the sentence is the command's own output, which the result already shows. */
export const isInResult = computed(() => {
  const showsOutput = (resultTab.value ?? "Output") === "Output" && (enlarged.value ?? "result") === "result";
  const { text, error } = shot.value.cue.result ?? {};
  const outputs = [text?.trim(), error && `${error.message}.`];
  return answering.value && showsOutput && outputs.some((output) => output && output === sentence.value?.trim());
});
