// Shows a first screen while the page's other scripts are still loading, and then starts them.
import { showOpening } from "./opening.js";
import { ringsideParts } from "./parts.js";

Object.assign(window, { ringsideParts });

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
