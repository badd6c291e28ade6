import "./present.css";
import { useLayoutEffect } from "preact/hooks";
import { classes } from "../../ui/format.js";
import { current } from "../route.js";
import { stepControls } from "../stage/direction.js";
import { hidingResults, toggleHiding } from "../stage/player.js";
import { clicker, pendingPresses } from "./clicker.js";
import { bindings, onKey } from "./keys.js";

/** The presenter's buttons. While they are on screen, the clicker's keys work. */
export function Presenter() {
  useLayoutEffect(() => {
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, []);
  if (current.value.wide) return null;
  return (
    <fieldset class="presenter" aria-label="Presenter" aria-busy={pendingPresses.value > 0}>
      <button
        type="button"
        class={classes("button", !stepControls.value && "primary")}
        title="Next reveal (PageDown)"
        onClick={clicker.next}
      >
        Reveal
      </button>
      <button type="button" class="button" title="Go back to the start (R)" onClick={clicker.reset}>
        Reset
      </button>
      <button type="button" class="button" aria-pressed={hidingResults.value} onClick={toggleHiding}>
        Hide results
      </button>
      <button type="button" class="button" popovertarget="presenter-keys">
        Keys
      </button>
      <section id="presenter-keys" popover="auto" aria-label="Presenter's keys">
        <dl>
          {bindings.map(({ shown, meaning }) => [<dt key={shown}>{shown}</dt>, <dd key={meaning}>{meaning}</dd>])}
        </dl>
      </section>
    </fieldset>
  );
}
