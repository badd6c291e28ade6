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

/** @returns {Promise<typeof import("../app.js")>} */
async function startApp() {
  await Promise.all([showOpening(), new Promise((resolve) => addEventListener("DOMContentLoaded", resolve))]);
  return /** @type {any} */ (ringsideParts.load(APP_FILE, [APP_FILE]));
}

const app = startApp();
app.catch(reportError);

window.ringside = { ready: app.then(({ ready }) => ready), run: async (...given) => (await app).runGiven(...given) };
// A failure to load is shown on the page, whether or not anyone awaits this.
window.ringside.ready.catch(() => {});
