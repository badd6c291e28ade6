import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { openSavedWork } from "../../session/saved/actions.js";
import { keeper } from "../../session/saved/autosave.js";
import { mayBeErased } from "../../session/saved/persist.js";
import { eraseDeleted, keptDays, listWorks, setDeleted } from "../../session/saved/store.js";
import { closing } from "../../session/share/closing.js";
import { downloadScenario } from "../../session/share/outgoing.js";
import { session } from "../../session/state.js";
import { count, dateAndTime } from "../../ui/format.js";
import { complain } from "../../ui/notices.js";

/** @import { Head } from "../../session/saved/records.js" */

export function SavedWork() {
  const heads = useSignal(/** @type {Head[]} */ ([]));
  // What is deleted while the menu is open keeps its row, so that no other row moves under the pointer.
  const justDeleted = useSignal(/** @type {string[]} */ ([]));
  async function refresh() {
    heads.value = (await listWorks().catch(() => [])).filter(({ id }) => id !== keeper.textId);
  }
  useEffect(() => void eraseDeleted().then(refresh, refresh), []);

  /** @param {Head} head */
  function toggle({ id, deletedAt }) {
    justDeleted.value = [...justDeleted.value, id];
    setDeleted(id, !deletedAt).then(refresh, complain);
  }
  async function erase() {
    if (!confirm("Erase all deleted work? This cannot be undone.")) return;
    await eraseDeleted(Date.now());
    await keeper.retry();
    await refresh();
  }

  if (heads.value.length === 0) return null;
  const deleted = heads.value.filter(({ id, deletedAt }) => deletedAt && !justDeleted.value.includes(id));
  return (
    <>
      <h2>Saved work</h2>
      {mayBeErased.value && (
        <p class="saved-risk">
          <span class="quiet">This browser may erase saved work after some days without a visit.</span>
          <button type="button" class="button" onClick={closing(downloadScenario)}>
            Keep a copy
          </button>
        </p>
      )}
      <Rows label="Saved work" heads={heads.value.filter((head) => !deleted.includes(head))} onToggle={toggle} />
      {deleted.length > 0 && (
        <details>
          <summary>Deleted in the last {keptDays} days</summary>
          <Rows label="Deleted work" heads={deleted} onToggle={toggle} />
          <button type="button" class="button" onClick={() => erase().catch(complain)}>
            Erase deleted work
          </button>
        </details>
      )}
    </>
  );
}

/** @param {Head} head */
function summary(head) {
  if (head.damaged) return "damaged";
  const what = head.text === undefined ? `${head.session.split(":")[0]} · ${count(head.steps, "step")}` : "editor text";
  return `${head.deletedAt ? "Deleted" : dateAndTime(head.savedAt)} · ${what}`;
}

/** @param {{label: string, heads: Head[], onToggle(head: Head): void}} props */
function Rows({ label, heads, onToggle }) {
  return (
    <ul class="saved-work" aria-label={label}>
      {heads.map((head) => (
        <li key={head.id}>
          <div>
            <span class="quiet">{summary(head)}</span>
            <code class="clipped">{head.latest}</code>
          </div>
          {head.id === session.value.work?.id && !head.deletedAt ? (
            <span class="badge accent">open now</span>
          ) : (
            <>
              {!head.deletedAt && (
                <button type="button" class="button" onClick={closing(() => openSavedWork(head.id))}>
                  Open
                </button>
              )}
              {/* The second click of a double click would undo the first. */}
              <button type="button" class="button" onClick={({ detail }) => detail < 2 && onToggle(head)}>
                {head.deletedAt ? "Restore" : "Delete"}
              </button>
            </>
          )}
        </li>
      ))}
    </ul>
  );
}
