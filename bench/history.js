// Opens a saved history of one INSERT a step, and the same commands saved as one script.
import { cqlSchema, inserts, newestThree } from "./workload.js";

/** @import { Page } from "playwright-core" */

/** Runs in the page. From the choice of a file, or else from the page's start, until the last result is shown. */
function watchForResult() {
  let began = 0;
  addEventListener(
    "change",
    () => {
      began = performance.now();
    },
    true,
  );
  const opened = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector("[aria-label=Result]")?.textContent?.includes("event_time")) return;
      observer.disconnect();
      resolve(performance.now() - began);
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true });
  });
  Object.assign(window, { opened });
}

/** @param {Page} page @returns {Promise<number>} */
const timeToOpen = (page) => page.evaluate(() => Reflect.get(window, "opened"));

/** The time to open a file in a page that is ready, and then the time to reload that page.
 * @param {Page} page @param {number} rows @param {"steps" | "script"} form */
export async function reopen(page, rows, form) {
  const commands = [cqlSchema(3), ...inserts(rows), ...newestThree(1)];
  const steps = form === "steps" ? commands.map((script) => ({ script })) : [{ script: commands.join("\n") }];
  const buffer = Buffer.from(JSON.stringify({ format: "ringside-scenario", version: 2, steps }));
  await page.evaluate(() => window.ringside.ready);
  await page.evaluate(watchForResult);
  await page.getByLabel("Open file").setInputFiles({ name: "history.json", mimeType: "application/json", buffer });
  const file = await timeToOpen(page);

  // The tab notes its step when the work has been saved.
  await page.waitForFunction(
    (at) => Object.values(sessionStorage).some((note) => note.endsWith(at)),
    ` ${steps.length}`,
  );
  await page.addInitScript(watchForResult);
  await page.reload();
  const reload = await timeToOpen(page);

  const [{ rows: counted }] = await page.evaluate(() => window.ringside.run("SELECT count(*) FROM samples;"));
  if (Number(counted?.[0]?.[0]) !== rows) throw new Error(`The history gave ${counted} rows.`);
  return { file, reload };
}
