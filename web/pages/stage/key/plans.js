// Keeps the engine's plan for the table on show. The plan follows from the session alone, so a change of key, undo,
// redo and a reload all take the same path.
import { batch, effect, signal, untracked } from "@preact/signals";
import { inspect, latestScripts } from "../../../session/inspect.js";
import { eventCursor, session } from "../../../session/state.js";
import { freeze, overwrittenBy } from "../../../views/key/regroup.js";
import { lossOf, sentenceOf } from "../../../views/key/words.js";
import { remark, speed } from "../direction.js";
import { moving, skip } from "../player.js";
import { losses, regrouping } from "./state.js";

/** @import { Plan } from "../../../engine/inspection" */
/** @import { Column, Table } from "../../../engine/types" */
/** @import { Outcome, Session } from "../../../session/state.js" */

const regroupMs = 1700;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export const shown = signal(/** @type {{plan: Plan, table: Table, outcome: Outcome} | undefined} */ (undefined));

/** @param {Column[]} [to] another key */
export const planFor = (to) => inspect("key", { to, scripts: latestScripts() });

/** Puts a sentence under the picture until the next command. @param {string | undefined} text */
export function say(text) {
  remark.value = text === undefined ? undefined : { text, outcome: session.peek().outcome };
}

const nextFrame = () => new Promise(requestAnimationFrame);

/** Follows the session. @param {() => HTMLElement | null | undefined} drawing @returns {() => void} stops it */
export function followSession(drawing) {
  /** The picture from before a change, and then the motion away from it.
   * @type {ReturnType<typeof freeze> | undefined} */
  let cover;
  let [turn, started] = [0, false];

  /** @param {typeof cover} next */
  function setCover(next) {
    cover?.end();
    [cover, started, regrouping.value] = [next, false, Boolean(next)];
  }

  /** @param {Session} now */
  async function refresh({ scene, outcome }) {
    const [own, last, table, element] = [++turn, shown.peek(), scene?.table, drawing()];
    const isAnother =
      last && JSON.stringify([last.table.id, last.table.columns]) !== JSON.stringify([table?.id, table?.columns]);
    const changed = isAnother && last.outcome !== outcome && (outcome.quiet || outcome.replayed);
    // The page has not yet been drawn again, so the picture is still that of the last table.
    if (changed && element && !reducedMotion.matches && (!cover || started)) {
      setCover(freeze(element, { table: last.table.id, landings: last.plan.landings }));
      say("");
    }

    const plan = table && (await planFor().catch(() => undefined));
    if (own !== turn) return;
    const after = plan && { table: table.id, landings: plan.landings };
    const sameRows =
      after && plan.original === last?.plan.original && after.landings.length === last.plan.landings.length;
    batch(() => {
      shown.value = plan && { plan, table, outcome };
      losses.value = after && { text: lossOf(plan), overwritten: overwrittenBy(after) };
    });
    const playing = cover;
    if (playing && !started && sameRows && playing.before.landings.length === after.landings.length) {
      // The result under the stage may have changed the picture's size.
      await nextFrame().then(nextFrame);
      if (own !== turn) return;
      started = true;
      say("Each row moves to its partition under the new key.");
      await playing.regroup(after, regroupMs / speed.peek());
    }
    if (own !== turn) return;
    setCover(undefined);
    if (changed || playing) say(sameRows && !plan.refusal ? sentenceOf(plan, last.plan) : undefined);
  }

  const stop = effect(() => {
    const now = session.value;
    // A change of key that is redone is one motion too, and not a film of its last command.
    if (moving.value && now.outcome.replayed && now.timeline.steps[now.timeline.at - 1]?.quiet) skip();
    else if (!moving.value && eventCursor.value === undefined) untracked(() => void refresh(now));
    else untracked(() => interrupt());
  });

  function interrupt() {
    turn++;
    setCover(undefined);
  }

  return () => {
    stop();
    interrupt();
    shown.value = losses.value = remark.value = undefined;
  };
}
