import { shorten } from "../../ui/format.js";
import { Code } from "../../views/code/Code.jsx";
import { Prose } from "./Prose.jsx";

const mostFileCharactersShown = 2000;

/** A block that is only read, and so looks the same to a student and to its author.
 * @param {{block: import("../../session/course/types").Block}} props */
export function Material({ block: { kind, name, text } }) {
  switch (kind) {
    case "prose":
      return <Prose text={text} />;
    case "outcomes":
      return (
        <div class="outcomes" role="note" aria-label="Outcomes">
          <b>After this lesson, you can:</b>
          <Prose text={text} />
        </div>
      );
    case "setup":
      return (
        <details class="lesson-setup">
          <summary class="quiet">What was set up for you</summary>
          <Code text={text} />
        </details>
      );
    case "file":
      return (
        <details class="lesson-setup">
          <summary class="quiet">
            The file <code>{name}</code>
          </summary>
          <code class="code">{shorten(text, mostFileCharactersShown)}</code>
        </details>
      );
    case "image":
      // As an image, SVG runs no script and loads nothing.
      return <img class="lesson-image" alt={name} src={`data:image/svg+xml,${encodeURIComponent(text)}`} />;
    default:
      return null;
  }
}
