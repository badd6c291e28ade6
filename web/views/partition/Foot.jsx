import { count, list } from "../../ui/format.js";

/** @import { ComponentChildren } from "preact" */
/** @import { Partition } from "../../engine/types" */

/**
 * The line under a partition: what is in sight, what is left out, and the buttons that lead to it.
 * @param {{partition: Partition, page: {earlier?(): void, later?(): void}, of: string, summary: ComponentChildren,
 *   omitted: (string | false)[], children?: ComponentChildren}} props
 */
export function Foot({ partition: { moreRanges = 0, partlyCompared }, page, of, summary, omitted, children }) {
  const unseen = [moreRanges > 0 && count(moreRanges, "more range tombstone"), ...omitted].filter(
    (text) => text !== false,
  );
  return (
    <div class="close-foot">
      <p>
        {summary}
        {unseen.length > 0 && ` · ${list(unseen)} not shown`}
        {partlyCompared && " · Only some rows of the replicas were compared"}
      </p>
      {children}
      {(page.earlier || page.later) && (
        <>
          <button
            type="button"
            class="button"
            aria-label={`Earlier ${of}`}
            aria-disabled={!page.earlier}
            onClick={page.earlier}
          >
            ↑ Earlier
          </button>
          <button
            type="button"
            class="button"
            aria-label={`Later ${of}`}
            aria-disabled={!page.later}
            onClick={page.later}
          >
            ↓ Later
          </button>
        </>
      )}
    </div>
  );
}
