import "./key.css";
import { classes } from "../ui/format.js";

const groups = [
  { role: "partition", caption: "partition key", purpose: "chooses the nodes" },
  { role: "clustering", caption: "clustering", purpose: "sorts the rows" },
  { role: "other", caption: "not in the key", purpose: "" },
];

/** A primary key, with any column at fault marked. @param {{parts: import("../engine/types").KeyPart[], explained?: boolean}} props */
export function KeyDiagram({ parts, explained }) {
  return (
    <figure class="key-diagram" aria-label="Primary key">
      {groups.map(({ role, caption, purpose }) => {
        const members = parts.filter((part) => part.role === role);
        if (members.length === 0) return null;
        return (
          <div key={role} class={`key-group key-${role}`}>
            <div class="key-parts">
              {members.map(({ name, given, problem, descending }) => (
                <span key={name} class={classes("key-part", problem && "at-fault")}>
                  <code>
                    {name}
                    {descending && " ↓"}
                  </code>
                  {problem ? <b>✗ {problem}</b> : given && <b>✓ {given}</b>}
                </span>
              ))}
            </div>
            <span class="quiet">{explained ? `${caption}: ${purpose}` : caption}</span>
          </div>
        );
      })}
    </figure>
  );
}
