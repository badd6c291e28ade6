import { useEffect } from "preact/hooks";
import { mostNameCharacters } from "../../session/course/formats.js";
import { record, sameId } from "../../session/course/record.js";
import { keepWork } from "../../session/course/stored.js";
import { mayBeErased } from "../../session/saved/persist.js";
import { complain, notify } from "../../ui/notices.js";
import { pickAnd } from "../../ui/transfer.js";
import { downloadHandIn, downloadProgress } from "./exporting.js";
import { importProgress, openLessonFile } from "./opening.js";

/** @param {string} id */
const saveId = (id) => record.update((before) => ({ ...before, id }));

/** @param {string} id */
function changeId(id) {
  const before = record.value.id;
  saveId(id);
  if (!before || sameId(before, id)) return;
  notify({
    text: `Your student id was ${before}. A new id gives you new homework questions, so check your answers again.`,
    action: { label: "Keep the old id", run: () => saveId(before) },
  });
}

export function YourWork() {
  useEffect(() => {
    if (record.value.attempts.length) keepWork();
  }, []);
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    downloadHandIn().catch(complain);
  }
  return (
    <section class="card" aria-label="Your work">
      <h3>Your work</h3>
      <p>
        Your work is saved in this browser. <b>Hand in</b> downloads a file for your instructor. It holds your commands
        for each challenge, and says which hints and solutions you opened.
      </p>
      <form class="course-tools" onSubmit={submit}>
        <input
          aria-label="Your name"
          placeholder="Your name"
          required
          pattern=".*\S.*"
          maxLength={mostNameCharacters}
          defaultValue={record.value.student}
          onInput={({ currentTarget: { value } }) => record.update((before) => ({ ...before, student: value }))}
        />
        <input
          ref={(input) => {
            if (input && input !== document.activeElement) input.value = record.value.id;
          }}
          aria-label="Your student id"
          placeholder="Your student id"
          maxLength={mostNameCharacters}
          onChange={({ currentTarget }) => changeId(currentTarget.value)}
        />
        <button type="submit" class="button primary">
          Hand in
        </button>
      </form>
      {mayBeErased.value && <p>This browser may erase your work after some days without a visit, so export a copy.</p>}
      <div class="course-tools">
        <button type="button" class="button" onClick={() => downloadProgress().catch(complain)}>
          Export progress
        </button>
        <button type="button" class="button" onClick={() => pickAnd(".json", importProgress)}>
          Import progress
        </button>
        <button type="button" class="button" onClick={() => pickAnd(".md", openLessonFile)}>
          Open a lesson file
        </button>
      </div>
    </section>
  );
}
