// Runs the page without a browser, to get the HTML of a newcomer's first screen. web/start/opening.js shows it.
import { Window } from "happy-dom";

/** The room for the picture in a window of 1366×650. */
const picture = { clientWidth: 934, clientHeight: 459 };

/** @param {string} script the page as one classic script, without the parts that load on demand */
export async function drawOpening(script) {
  const window = new Window({
    url: "https://localhost/",
    width: 1366,
    height: 650,
    settings: { enableJavaScriptEvaluation: true, suppressInsecureJavaScriptEnvironmentWarning: true },
  });
  for (const [name, value] of Object.entries(picture)) {
    Object.defineProperty(window.HTMLElement.prototype, name, { value });
  }
  // The engine never answers, as if it were still on its way.
  window.eval("window.Worker = class { postMessage() {} }");
  window.document.body.innerHTML = '<div id="app"></div>';
  window.eval(script);
  // The page measures the picture and draws it again at once. Its parts that load on demand wait for a frame.
  await new Promise((resolve) => process.nextTick(resolve));
  const html = window.document.getElementById("app")?.innerHTML ?? "";
  await window.happyDOM.close();
  return html;
}
