import { allEvents, breakdown, eventCursor } from "../../session/session.js";
import { trafficPlaying } from "../../session/state.js";
import { classes } from "../../ui/format.js";
import { stepControls } from "./direction.js";
import { Progress } from "./Loading.jsx";
import { advanceScene, moving, paused, shot, skip, withheld } from "./player.js";
import { isInResult, sentence } from "./telling.js";

/** The moment that is shown, in one sentence. A screen reader hears only where the motion stops. */
export function Caption() {
  const { cue } = shot.value;
  const stepping = eventCursor.value !== undefined && !cue.race;
  const error = cue.phase === "rest" && cue.result?.command && cue.result.error;
  const isBusy = trafficPlaying.value || (moving.value && !paused.value && !withheld.value);
  return (
    <div class="caption">
      <p class="narration" role="status" aria-busy={isBusy}>
        {breakdown.value ? (
          <b>The simulator has a problem: {breakdown.value}</b>
        ) : (
          <>
            {stepping && <span class="badge accent">{`Event ${eventCursor.value} of ${allEvents.value.length}`}</span>}
            <span class={classes(isInResult.value && "visually-hidden")}>{sentence.value}</span>
            {error && <span class="visually-hidden"> {error.message}</span>}
          </>
        )}
      </p>
      {advanceScene.value && <Progress />}
      {moving.value && cue.phase !== "before" && !stepControls.value && (
        <button type="button" class="button" onClick={skip}>
          Skip
        </button>
      )}
    </div>
  );
}
