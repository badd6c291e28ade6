import "./student-id.css";
import { mostNameCharacters } from "../../session/course/formats.js";
import { record } from "../../session/course/record.js";

/** Asks for the id that decides a student's variant of a homework. @param {{title: string, onDone(): void}} props */
export function StudentId({ title, onDone }) {
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  function submit(event) {
    event.preventDefault();
    const id = String(new FormData(event.currentTarget).get("id"));
    record.update((before) => ({ ...before, id }));
    onDone();
  }
  return (
    <section class="panel lesson" aria-label="Lesson">
      <h2>{title}</h2>
      <form class="student-id" onSubmit={submit}>
        <p>
          Each student gets different questions, and your student id decides yours. Type the id that your instructor has
          for you. Check it carefully: your answers are right only for this id.
        </p>
        <label>
          Your student id
          <input name="id" required pattern=".*\S.*" maxLength={mostNameCharacters} />
        </label>
        <button type="submit" class="button primary">
          Start the homework
        </button>
      </form>
    </section>
  );
}
