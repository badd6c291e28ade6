import { loadFailure, loadProgress } from "../../engine/client.js";
import { isRemote, isWorking, runProgress } from "../../session/state.js";

export function Loading() {
  return (
    <div class="panel loading">
      {loadFailure.value ? (
        <div role="alert">
          <h2>The simulator could not start</h2>
          <p>Check your connection and reload the page. Ringside needs a recent browser with WebAssembly turned on.</p>
          <p class="quiet">{loadFailure.value}</p>
        </div>
      ) : (
        <Progress />
      )}
    </div>
  );
}

export function Progress() {
  const [text, done] = isWorking.value
    ? ["Running the earlier commands…", runProgress]
    : ["Starting a cluster in your browser…", loadProgress];
  return (
    <label class="starting">
      <span>{isRemote.value ? "Waiting for the server…" : text}</span>
      <progress value={done} />
    </label>
  );
}
