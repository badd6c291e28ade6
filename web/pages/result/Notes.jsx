import { shorten } from "../../ui/format.js";

/** @import { Result } from "../../engine/types" */

/** The box can be too small for more, so they are numbered. */
const notesInSight = 2;

/** Where a real server could answer in another way. Notes stand outside the output, so that no scrolling hides them.
 * @param {{results: Result[], about: "answer" | "wording"}} props `wording` picks those about a message's words alone */
export function Notes({ results, about }) {
  const commands = results.flatMap((result) => [...(result.race ?? []), result]);
  /** The commands that met each difference. @type {Map<string, string[]>} */
  const met = new Map();
  for (const { command, differences = [] } of commands) {
    for (const { id, line } of differences) {
      if (id.endsWith("-wording") !== (about === "wording")) continue;
      if (!met.has(line)) met.set(line, []);
      met.get(line)?.push(command);
    }
  }
  if (met.size === 0) return null;
  return (
    <div class={`differences of-${about}`}>
      {[...met].map(([line, [first, ...others]], i) => (
        <p key={line}>
          <b>
            Note
            {met.size > notesInSight && ` ${i + 1} of ${met.size}`}
            {commands.length > 1 && (
              <>
                {" "}
                on <code>{shorten(first.replace(/;$/, ""), 72)}</code>
                {others.length > 0 && ` and ${others.length} more`}
              </>
            )}
            :
          </b>{" "}
          {line}
        </p>
      ))}
    </div>
  );
}
