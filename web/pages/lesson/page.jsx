import { signal } from "@preact/signals";
import first from "built-in/first.js";
import firstScene from "built-in/first-scene.js";
import { indexAt, numberAt, resumeAt, savedIndex, stepLink, stepName } from "../../session/course/outline.js";
import { noteVisit, record, visitsTo } from "../../session/course/record.js";
import { openSession, scene, settled } from "../../session/session.js";
import { lazy } from "../../ui/Lazy.jsx";
import { Empty } from "../../ui/Panel.jsx";
import { offers } from "../stage/direction.js";
import { advanceScene } from "../stage/player.js";
import { LessonPanel } from "./LessonPanel.jsx";
import { terms } from "./Prose.jsx";
import { leaveLesson } from "./pointing.js";
import { openStep, ran } from "./progress.js";

/** @import { Lesson, Place } from "../../session/course/types" */

/** The step that this tab showed last. @type {Place | undefined} */
let place;
/** Counts the times that a step was asked for, so that a lesson which arrives late is dropped. */
let visits = 0;
const shown = signal(
  /** @type {{visit: number, place?: Place, problem?: string, askId?: {title: string, onDone(): void}}} */ ({
    visit: 0,
  }),
);

/** The step on screen, unless its lesson is still loading. */
export const openPlace = () => shown.value.place;

/** The index of the step that is asked for, or -1 if the lesson does not have it.
 * @param {Lesson} lesson @param {number} [number] by default, where the student was */
function indexOf(lesson, number) {
  const saved = visitsTo(lesson.id);
  return number ? indexAt(lesson, number) : saved ? savedIndex(lesson, saved) : resumeAt(lesson, record.value.lessons);
}

function dropAdvanceScene() {
  advanceScene.value = undefined;
}

/** @param {string} address @param {Lesson} lesson @param {number} index */
function show(address, lesson, index) {
  place = { address, lesson, index };
  openStep(lesson, index);
  // A newcomer's first picture does not wait for the engine.
  if (lesson === first && index === 0 && ran.peek().length === 0 && !scene.peek()) {
    advanceScene.value = firstScene;
    settled().then(dropAdvanceScene, dropAdvanceScene);
  }
  shown.value = { visit: visits, place };
  noteVisit({ id: lesson.id, address, step: numberAt(lesson, index), name: stepName(lesson.steps, index) });
  // With the step in the address, a reload stays here whatever other tabs do.
  history.replaceState(null, "", stepLink(place, index));
  // Start-up does not wait for the glossary, and the lesson can be read without it.
  settled()
    .then(() => import("built-in/glossary.js"))
    .then((glossary) => {
      terms.value = glossary.default;
    })
    .catch(() => {});
}

/** @param {string | undefined} named by default, the lesson that was open last @param {number} [step] */
async function fetchAndShow(named, step) {
  const [visit, hash] = [visits, location.hash];
  const wanted = () => visit === visits && location.hash === hash;
  shown.value = { visit };
  try {
    const { findLesson, holderOf, lastAddress } = await import("../../session/course/library.js");
    const address = named || lastAddress() || first.id;
    const lesson = address === first.id ? first : await findLesson(address);
    const [index, number] = [indexOf(lesson, step), step ?? visitsTo(lesson.id)?.step ?? 1];
    const holder = index < 0 && holderOf(address, number);
    const other = holder && (await findLesson(holder));
    if (!wanted()) return;
    if (lesson.student === "") {
      shown.value = { visit, askId: { title: lesson.title, onDone: () => fetchAndShow(named, step) } };
    } else if (other) show(other.id, other, indexAt(other, number, address));
    else show(address, lesson, index < 0 ? lesson.steps.length - 1 : index);
  } catch (error) {
    if (wanted()) shown.value = { visit, problem: /** @type {Error} */ (error).message };
  }
}

const ControlsDrawer = lazy(() => import("../controls/Controls.jsx").then((module) => module.ControlsDrawer));
const StudentId = lazy(() => import("./StudentId.jsx").then((module) => module.StudentId));
const Faults = () => (offers("faults") ? <ControlsDrawer /> : null);

function Shown() {
  const { visit, place, problem, askId } = shown.value;
  if (askId) return <StudentId {...askId} />;
  if (place) return <LessonPanel visit={visit} {...place} />;
  return (
    <section class="panel lesson" aria-label="Lesson">
      <Empty>
        {problem ?? "Loading the lesson…"} {problem && <a href="#/course">See the course map.</a>}
      </Empty>
    </section>
  );
}

/** #/lesson/ID/STEP. Without a step or an id, the saved one opens. @type {import("../route.js").Page} */
export const lessonPage = {
  name: "lesson",
  label: "Lesson",
  close() {
    dropAdvanceScene();
    leaveLesson();
  },
  open([address, number]) {
    const step = number ? Math.max(Number.parseInt(number, 10) || 1, 1) : undefined;
    const last = record.value.lessons.at(-1);
    visits++;
    dropAdvanceScene();
    openSession("lesson");
    // Another id has another variant of a homework.
    if (place?.lesson.student && place.lesson.student !== record.value.id) place = undefined;
    const isFirst = (address || last?.address || last?.id || first.id) === first.id;
    // A draft keeps its address as it changes.
    const isOpen = place?.address === address && !address?.endsWith(".draft");
    const atHand = isFirst ? { address: first.id, lesson: first } : isOpen ? place : undefined;
    const index = atHand ? indexOf(atHand.lesson, step) : -1;
    if (!address && place) show(place.address, place.lesson, place.index);
    else if (atHand && index >= 0) show(atHand.address, atHand.lesson, index);
    else fetchAndShow(address, step);
    return (
      <>
        <Shown />
        <Faults />
      </>
    );
  },
};
