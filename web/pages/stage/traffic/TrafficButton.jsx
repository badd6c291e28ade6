import { trafficPlaying } from "../../../session/state.js";

/** The panel that this opens sends the traffic. */
export function TrafficButton() {
  const playing = trafficPlaying.value;
  return (
    <button
      type="button"
      class="button traffic-button"
      aria-label={playing ? "Pause traffic" : "Play traffic"}
      title={
        playing ? "Stop the clients and the clock" : "Let many clients write and read generated rows of this table"
      }
      onClick={() => {
        trafficPlaying.value = !playing;
      }}
    >
      <svg viewBox="0 0 14 14" aria-hidden="true">
        <path d={playing ? "M3 2h3v10H3zM8 2h3v10H8z" : "M3 1.5v11L12.5 7z"} />
      </svg>
      <span>
        <span class="roomy-only">{playing ? "Pause " : "Play "}</span>traffic
      </span>
    </button>
  );
}
