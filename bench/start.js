// Measures how soon the page can be used, on a first and a second visit. run.js calls it.
import { setTimeout } from "node:timers/promises";

/** @import { Browser, BrowserContext, Page } from "playwright-core" */

/** Runs in the page from its start. It notes when a frame has the lesson's button and the nodes of its picture. */
function watchLesson() {
  const drawn = new Promise((resolve) => {
    const look = () => {
      const isThere = document.querySelector(".onward") && document.querySelector(".cluster [aria-label='Node n4']");
      if (!isThere) return requestAnimationFrame(look);
      // A message is handled after the frame has been painted.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now());
      return port2.postMessage(null);
    };
    look();
  });
  const shown = new Promise((resolve) => {
    new PerformanceObserver((paints) => {
      for (const { startTime } of paints.getEntriesByName("first-contentful-paint")) resolve(startTime);
    }).observe({ type: "paint" });
  });
  Object.assign(window, { readable: Promise.all([drawn, shown]).then((times) => Math.max(...times)) });
}

/** Lets a closed page's process end, or a new one start, so that neither slows a measurement. */
const rest = () => setTimeout(700);

/** @param {BrowserContext} context @param {(page: Page) => Promise<number>} take */
async function visit(context, take) {
  const page = await context.newPage();
  await rest();
  const ms = await take(page);
  await page.close();
  return ms;
}

/** One round, with a new browser profile for each database.
 * @param {Browser} browser @param {string} address of the site, which holds bench/
 * @returns {Promise<Record<string, number>>} */
export async function measureStarts(browser, address) {
  const newProfile = () => browser.newContext({ viewport: { width: 1366, height: 650 } });
  /** @type {Record<string, number>} */
  const figures = {};

  const newcomer = await newProfile();
  figures.lesson = await visit(newcomer, async (page) => {
    await page.addInitScript(watchLesson);
    await page.goto(address);
    return page.evaluate("readable");
  });
  await newcomer.close();

  for (const name of ["sql.js", "ringside", "PGlite"]) {
    /** @param {Page} page @returns {Promise<number>} */
    const firstResult = async (page) => {
      await page.goto(address + (name === "ringside" ? "#/sandbox" : "bench/"));
      const url = `${address}bench/databases.js`;
      const ms = await page.evaluate(async ({ url, name }) => (await import(url)).firstResult(name), { url, name });
      if (name === "ringside") await page.waitForFunction(() => navigator.serviceWorker.controller);
      return ms;
    };
    const profile = await newProfile();
    figures[`${name} cold`] = await visit(profile, firstResult);
    if (name !== "PGlite") figures[`${name} again`] = await visit(profile, firstResult);
    await profile.close();
  }
  return figures;
}
