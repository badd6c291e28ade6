import "./style.css";
import { h, render } from "preact";
import { App, pages } from "./pages/frame/App.jsx";
import { followRoute } from "./pages/route.js";
import { rested } from "./session/queue.js";
import { watchRelease } from "./session/release.js";
import { watchSaving } from "./session/saved/warning.js";
import { run, settled } from "./session/session.js";
import { embedded } from "./ui/mode.js";
import { allowTranslation } from "./ui/translation.js";

followRoute(pages);
watchRelease();
watchSaving();
const root = /** @type {HTMLElement} */ (document.getElementById("app"));
const wasPressed = root.querySelector(".onward[data-pressed]");
root.replaceChildren();
allowTranslation(root);
render(h(App, null), root);
if (wasPressed) root.querySelector(".onward")?.dispatchEvent(new MouseEvent("click"));

// start/start.js offers these as window.ringside.
export const ready = settled();
/** @type {Window["ringside"]["run"]} */
export const runGiven = (script, options) => run(String(script), { quiet: options?.quiet });

/** Storing the site for offline use takes a hundred requests, which would hold up a command. */
async function storeSite() {
  await rested(1000);
  await navigator.serviceWorker.register("sw.js");
}

// Where that is not allowed, the site works online.
if (!embedded) storeSite().catch(() => {});
