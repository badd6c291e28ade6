import "./instructor.css";
import outlines from "built-in/outlines.js";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { checker } from "../../session/course/checker.js";
import { lessonTaker, readLessonFile } from "../../session/course/lessonFile.js";
import { draftWith, newDraft, saveDraft, shelf, unshelve } from "../../session/course/shelf.js";
import { complain } from "../../ui/notices.js";
import { pickFile } from "../../ui/transfer.js";
import {
  copyToEdit,
  downloadDraft,
  downloadStudentCopy,
  draftFromSandbox,
  idProblems,
  linkToDraft,
  tryDraft,
} from "./actions.js";
import { headerField, homeworkTemplate, template } from "./draft.js";
import { Preview } from "./Preview.jsx";
import { createSourceEditor } from "./sourceEditor.js";

/** @import { Draft } from "../../session/course/formats.js" */
/** @import { Lesson, Problem } from "../../session/course/types" */

const pauseMs = 250;

const starters = new Map([
  [".", template],
  [".homework", homeworkTemplate],
]);

/** The draft that the address names, or else the one edited last. */
function draftToOpen() {
  const { drafts } = shelf.value;
  return drafts.find(({ id }) => id === location.hash.split("/")[3]) ?? drafts.at(-1) ?? newDraft(template);
}

/** Parses the text whenever typing pauses. The lesson is the last that had no mistakes. @param {string} source */
function useReading(source) {
  const [lesson, setLesson] = useState(/** @type {Lesson | undefined} */ (undefined));
  const [report, setReport] = useState({ problems: /** @type {Problem[]} */ ([]), status: "Loading the parser…" });
  const latest = useRef(source);
  latest.current = source;
  /** @param {Problem[]} problems @param {string} status what to say if there are none */
  const tell = (problems, status) =>
    latest.current === source && setReport({ problems, status: problems.length ? "" : status });
  const failed = (/** @type {Error} */ { message }) => [{ line: 1, message }];
  async function parse() {
    const { lesson, problems } = await checker.parse(source);
    if (lesson && latest.current === source) setLesson(lesson);
    return problems;
  }
  const timer = useRef(0);
  useEffect(() => {
    const status = "No mistakes in the format. Check runs the commands too.";
    const read = async () => tell(await parse().catch(failed), status);
    timer.current = setTimeout(read, pauseMs);
    return () => clearTimeout(timer.current);
  }, [source]);
  useEffect(
    () => () => {
      latest.current = "";
    },
    [],
  );
  /** @returns {Promise<boolean>} whether the text, as it still is, has passed */
  async function check() {
    clearTimeout(timer.current);
    tell([], "Checking…");
    let [checked, variants] = [0, 1];
    let problems = await parse().catch(failed);
    try {
      if (!problems.length) problems = await idProblems(source);
      while (!problems.length && checked < variants && latest.current === source) {
        ({ checked, variants, problems } = await checker.check(source));
        tell(problems, `Checking… ${checked} of ${variants} student ids`);
      }
    } catch (error) {
      problems = failed(/** @type {Error} */ (error));
    }
    const varied = ` It can be solved for each of ${variants} student ids, and copied answers mostly fail.`;
    tell(problems, `✓ Every command, expectation and answer does what the file says.${variants > 1 ? varied : ""}`);
    return !problems.length && latest.current === source;
  }
  return { lesson, ...report, check };
}

export function Workshop() {
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  const editor = useRef(/** @type {ReturnType<typeof createSourceEditor> | null} */ (null));
  const [opened, open] = useState(draftToOpen);
  const [draft, setDraft] = useState(opened);
  const source = draft.text;
  const [line, setLine] = useState(1);
  const [link, setLink] = useState("");
  const { lesson, problems, status, check } = useReading(source);
  const index = Math.max(lesson?.steps.findLastIndex((step) => step.line <= line) ?? 0, 0);

  // Each draft gets a new editor, so that undo cannot put one draft's text in another.
  useLayoutEffect(() => {
    let latest = opened;
    /** @param {Draft} now */
    function show(now) {
      latest = now;
      setDraft(now);
      setLink("");
    }
    show(opened);
    setLine(1);
    editor.current = createSourceEditor(/** @type {HTMLElement} */ (host.current), opened.text, {
      onChange: (text) => show(saveDraft(latest, text)),
      onMove: setLine,
    });
    lessonTaker.value = start;
    return () => {
      lessonTaker.value = undefined;
      editor.current?.destroy();
    };
  }, [opened]);

  // With the draft in the address, a reload stays on it whatever other tabs do.
  useLayoutEffect(() => history.replaceState(null, "", `#/course/write/${draft.id}`), [draft.id]);

  /** @param {string | undefined} text */
  function start(text) {
    if (text !== undefined) open(draftWith(text));
  }

  /** The link to a homework holds its student copy, which must pass the check. */
  async function makeLink() {
    const { homework } = await checker.parse(source);
    if (!homework || (await check())) setLink(await linkToDraft(source));
  }

  return (
    <div class="workshop">
      <div class="course-tools">
        <Drafts draft={draft} onOpen={open} />
        <Openers onOpen={(text) => text.then(start).catch(complain)} />
        <button type="button" class="button workshop-gap" onClick={check}>
          Check
        </button>
        <button type="button" class="button" onClick={() => downloadDraft(source, lesson?.id ?? "lesson")}>
          Download
        </button>
        <button
          type="button"
          class="button"
          onClick={() => check().then((passed) => (passed ? downloadStudentCopy(source).catch(complain) : undefined))}
        >
          Student copy
        </button>
        <button type="button" class="button" onClick={() => makeLink().catch(complain)}>
          Make a link
        </button>
        <button type="button" class="button primary" onClick={() => tryDraft(source, index).catch(complain)}>
          Try as a student
        </button>
        {link && (
          <input readOnly aria-label="Link to this lesson" value={link} onFocus={(e) => e.currentTarget.select()} />
        )}
      </div>
      <div class="workshop-source">
        <div ref={host} />
        <div class="workshop-report" role="status">
          {status}
          {problems.map(({ line, message }, i) => (
            <button key={i} type="button" onClick={() => editor.current?.showLine(line)}>
              <b>Line {line}:</b> {message}
            </button>
          ))}
        </div>
      </div>
      <Preview lesson={lesson} index={index} onChoose={(step) => editor.current?.showLine(step.line)} />
    </div>
  );
}

/** @param {{draft: Draft, onOpen(draft: Draft): void}} props */
function Drafts({ draft, onOpen }) {
  const { drafts } = shelf.value;
  if (!drafts.length) return null;
  const listed = drafts.some(({ id }) => id === draft.id) ? drafts : [...drafts, draft];
  function remove() {
    unshelve({ id: draft.id });
    onOpen(draftToOpen());
  }
  return (
    <>
      <select aria-label="Your drafts" onChange={({ currentTarget }) => onOpen(listed[currentTarget.selectedIndex])}>
        {listed.map(({ id, text, edited }) => (
          <option key={id} selected={id === draft.id}>
            Draft: {headerField(text, "title")}
            {edited > 0 &&
              ` (${new Date(edited).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" })})`}
          </option>
        ))}
      </select>
      <button type="button" class="button" onClick={remove}>
        Remove draft
      </button>
    </>
  );
}

/** @param {{onOpen(text: Promise<string | undefined>): void}} props */
function Openers({ onOpen }) {
  /** @param {HTMLSelectElement} select */
  function choose(select) {
    const address = select.value;
    select.value = "";
    const starter = starters.get(address);
    onOpen(starter ? Promise.resolve(starter) : copyToEdit(address));
  }
  return (
    <>
      <select aria-label="Start from" onChange={({ currentTarget }) => choose(currentTarget)}>
        <option value="">Start from…</option>
        <option value=".">A new lesson</option>
        <option value=".homework">A new homework</option>
        {outlines.map(({ id, title }, i) => (
          <option key={id} value={id}>
            {i + 1}. {title}
          </option>
        ))}
        {shelf.value.lessons.map(({ key, outline }) => (
          <option key={key} value={key}>
            {outline.title} ({key})
          </option>
        ))}
      </select>
      <button
        type="button"
        class="button"
        onClick={() => onOpen(pickFile(".md").then((file) => file && readLessonFile(file)))}
      >
        Open a lesson file
      </button>
      <button type="button" class="button" onClick={() => onOpen(draftFromSandbox())}>
        Draft from the sandbox
      </button>
    </>
  );
}
