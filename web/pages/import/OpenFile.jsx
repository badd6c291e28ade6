import "./open.css";
import { useEffect, useState } from "preact/hooks";
import { complain } from "../../ui/notices.js";

/** @param {FileList | null | undefined} list */
function open(list) {
  const files = [...(list ?? [])];
  import("./open.js").then(({ openFiles }) => openFiles(files)).catch(complain);
}

/** Makes the whole window a drop zone, and says whether files are being held over it. */
function useDropZone() {
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    /** @param {"dragenter" | "dragleave" | "dragover" | "drop"} type @param {(event: DragEvent) => void} handle */
    function on(type, handle) {
      /** @param {DragEvent} event */
      function listener(event) {
        if (!event.dataTransfer?.types.includes("Files")) return;
        // Otherwise the browser would leave for the file, or the editor would paste it.
        event.preventDefault();
        event.stopPropagation();
        handle(event);
      }
      addEventListener(type, listener, { capture: true, signal: listening.signal });
    }
    on("dragenter", () => setDepth((depth) => depth + 1));
    on("dragleave", () => setDepth((depth) => Math.max(depth - 1, 0)));
    on("dragover", () => {});
    on("drop", (event) => {
      setDepth(0);
      open(event.dataTransfer?.files);
    });
    return () => listening.abort();
  }, []);
  return depth > 0;
}

/** An item of a menu. */
export const OpenFile = () => (
  <label
    class="open-file"
    title="Open a CSV file, a CQL script or a saved scenario. You can also drop the file on the page."
  >
    Open file
    <input
      type="file"
      class="visually-hidden"
      multiple
      onChange={({ currentTarget }) => {
        open(currentTarget.files);
        currentTarget.value = "";
      }}
    />
  </label>
);

/** Lets a file be dropped anywhere on the page. */
export function DropZone() {
  if (!useDropZone()) return null;
  return (
    <div class="drop-zone">
      <p>Drop a CSV file, a CQL script or a saved scenario. It stays on this computer.</p>
    </div>
  );
}
