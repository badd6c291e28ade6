/** The progress of a long measurement with its Cancel button, or the way to start it again.
 * @param {{asking: import("./measure.js").Asking}} props */
export function Measuring({ asking: { pending, progress, cancelled, cancel, again } }) {
  if (pending ? progress === undefined : !cancelled) return null;
  return (
    <div class="measuring">
      {pending ? (
        <progress aria-label="Measuring" value={progress} />
      ) : (
        <span role="status">Measuring was cancelled.</span>
      )}
      <button type="button" class="button" onClick={pending ? cancel : again}>
        {pending ? "Cancel" : "Measure again"}
      </button>
    </div>
  );
}
