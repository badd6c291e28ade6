import { useEffect } from "preact/hooks";
import { dateAndTime } from "../../ui/format.js";
import { editing, edits, listEdits, removeEdit } from "./state.js";

/** Leads back to every comparison that was edited in this browser. */
export function MyComparisons() {
  useEffect(() => {
    addEventListener("storage", listEdits);
    return () => removeEventListener("storage", listEdits);
  }, []);
  if (edits.value.length === 0) return null;
  return (
    <details class="my-comparisons">
      <summary>All my edits ({edits.value.length})</summary>
      <ul>
        {edits.value.map(({ id, comparison, savedAt }) => {
          const name = comparison ? `${comparison.title}, ${dateAndTime(savedAt)}` : "A comparison that cannot be read";
          return (
            <li key={id}>
              <a
                href={`#/lab/mine-${id}`}
                aria-current={editing.value?.id === id ? "true" : undefined}
                onClick={(event) => event.currentTarget.closest("details")?.removeAttribute("open")}
              >
                {name}
              </a>
              <button
                type="button"
                class="text-button"
                aria-label={`Delete ${name}`}
                onClick={(event) => event.detail < 2 && removeEdit(id)}
              >
                Delete
              </button>
            </li>
          );
        })}
      </ul>
    </details>
  );
}
