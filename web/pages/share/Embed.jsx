import "./embed.css";
import { useEffect, useState } from "preact/hooks";
import { numberAt, stepLink } from "../../session/course/outline.js";
import { sharedLink } from "../../session/share/outgoing.js";
import { CopyBox } from "../../ui/CopyBox.jsx";
import { viewNames } from "../../ui/mode.js";
import { complain } from "../../ui/notices.js";
import { addressOf } from "../../ui/transfer.js";
import { openPlace } from "../lesson/page.jsx";
import { current } from "../route.js";

/** The address of the lesson's step or, elsewhere or for one view, of the cluster as it is. @param {string} view */
async function addressToEmbed(view) {
  const place = current.value.page.name === "lesson" && !view ? openPlace() : undefined;
  if (!place) return (await sharedLink()).address;
  const { address, lesson, index } = place;
  if (address === lesson.id) return addressOf(stepLink(place, index));
  // Only this browser has a lesson that was added to it, so the address must hold the text.
  const { linkToDraft } = await import("../instructor/actions.js");
  return `${await linkToDraft(lesson.source ?? "")}/${numberAt(lesson, index)}`;
}

/** @param {string} view */
async function snippetFor(view) {
  const address = await addressToEmbed(view);
  if (!address) return "";
  const frame = document.implementation.createHTMLDocument().createElement("iframe");
  const source = Object.assign(new URL(address), { search: view ? `embed&view=${view}` : "embed" });
  const attributes = {
    src: source.href,
    title: "Ringside: a see-through Cassandra cluster",
    width: "100%",
    height: view ? "480" : "720",
    allow: "fullscreen",
    loading: "lazy",
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return frame.outerHTML;
}

/** The HTML that puts this step in a course page. */
export function Embed() {
  const [open, setOpen] = useState(false);
  return (
    <details class="embed" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Embed in a course page</summary>
      {open && <Snippet />}
    </details>
  );
}

function Snippet() {
  const [view, setView] = useState("");
  const [made, setMade] = useState(/** @type {{view: string, snippet: string} | undefined} */ (undefined));
  useEffect(() => {
    snippetFor(view).then((snippet) => setMade({ view, snippet }), complain);
  }, [view]);
  return (
    <div>
      <label>
        Show{" "}
        <select class="button" value={view} onChange={(event) => setView(event.currentTarget.value)}>
          <option value="">everything</option>
          {viewNames.map((name) => (
            <option key={name} value={name}>{`only the ${name}`}</option>
          ))}
        </select>
      </label>
      {made?.view === view &&
        (made.snippet ? (
          <CopyBox label="HTML" text={made.snippet} note="The frame does not read or change a visitor's saved work." />
        ) : (
          <p>This history is too long to embed. Make it a lesson, and embed that.</p>
        ))}
    </div>
  );
}
