import "./live.css";
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { scene } from "../../session/state.js";
import { count } from "../../ui/format.js";
import { complain } from "../../ui/notices.js";
import { Empty, Panel, Scroller } from "../../ui/Panel.jsx";
import { ControlsDrawer } from "../controls/Controls.jsx";
import { Statements } from "./Statements.jsx";
import { saveScenario } from "./save.js";
import { gone } from "./server.js";
import { backToNow, keepUp, replayed, status } from "./session.js";
import { timeOf } from "./words.js";

export { liveSession } from "./session.js";

/** What programs have sent, above the buttons that cause faults. */
export function Side() {
  useEffect(() => {
    const watching = new AbortController();
    keepUp(watching.signal);
    return () => watching.abort();
  }, []);
  const { log = "", sums = [], full } = status.value ?? {};
  const requests = sums.reduce((total, sum) => total + sum.count, 0);
  return (
    <>
      <Panel name="Requests" class="live" about={requests > 0 && `${count(requests, "request")} from your program`}>
        {gone.value && (
          <p class="live-problem" role="alert">
            <b>The server does not answer.</b> This page continues automatically when <code>ringside serve --cql</code>{" "}
            runs at this address. A server that starts again has an empty cluster.
          </p>
        )}
        {full && !gone.value && (
          <p class="live-problem" role="alert">
            <b>The log is full.</b> The cluster still runs and these totals are still updated, but newer requests cannot
            be replayed or saved. <code>sim reset</code> empties the cluster and starts a new log.
          </p>
        )}
        {sums.length > 0 ? (
          <Scroller>
            <Statements key={log} log={log} sums={sums} />
          </Scroller>
        ) : (
          status.value &&
          !gone.value && (
            <Empty>
              Run your program. Connect its driver to the CQL address that <code>ringside serve</code> printed, and each
              statement that it sends appears here.
            </Empty>
          )
        )}
      </Panel>
      {!replayed.value && <ControlsDrawer />}
    </>
  );
}

/** Says which moment the stage shows. */
export function Prompt() {
  const request = replayed.value;
  if (!scene.value) return null;
  return (
    <p class={`live-moment ${request ? "past" : gone.value ? "stopped" : "now"}`}>
      {request ? (
        <>
          <span>
            This is a replay of request {request.number.toLocaleString("en")}, from {timeOf(request)}.
          </span>
          <button type="button" class="button primary" onClick={returnToNow}>
            Back to now
          </button>
        </>
      ) : gone.value ? (
        "This is the last picture that the server sent."
      ) : (
        "This is the server's cluster as it is now."
      )}
    </p>
  );
}

function returnToNow() {
  // This button is about to go, so the keyboard returns to the request that it came from.
  /** @type {HTMLElement | null} */ (document.querySelector(".request[aria-pressed=true]"))?.focus();
  backToNow();
}

export function SaveButton() {
  const saving = useSignal(false);
  async function save() {
    if (saving.value) return;
    saving.value = true;
    await saveScenario().catch(complain);
    saving.value = false;
  }
  return (
    <button
      type="button"
      class="button"
      title="A file with all that has happened. It opens in Ringside on any site, without this server."
      aria-disabled={saving.value}
      onClick={save}
    >
      Save<span class="wide-only"> as scenario</span>
    </button>
  );
}
