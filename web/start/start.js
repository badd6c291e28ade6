// The page's first script. It starts the engine and shows a first screen, while the other scripts are still loading.
import { showOpening } from "./opening.js";
import { ringsideParts } from "./parts.js";

Object.assign(window, { ringsideParts });

// engine/line.js takes this worker over. If it has failed by then, the line starts another and reports that failure.
window.firstWorker = new Worker(WORKER_FILE, { name: "first" });
window.firstWorker.onerror = (event) => {
  event.preventDefault();
  window.firstWorker = undefined;
};

showOpening();
