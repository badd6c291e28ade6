// A newcomer's first visit. The Pages workflow runs this file before it publishes the site.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, shows, visit } from "./browser.js";
import { walkLesson } from "./walk.js";

/** Holds back the files that match until `release` is called. */
function holding(files) {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  return { release, prepare: (context) => context.route(files, (route) => held.then(() => route.continue())) };
}

test("lesson 1 has its picture and a working button before the engine arrives", async (t) => {
  const { prepare, release } = holding("**/engine-*");
  const screen = await visit(t, "", { prepare });
  await shows(screen.cluster, "table samples · 4 nodes");
  await screen.page.getByRole("progressbar").waitFor();
  await screen.onward("Try it");
  await shows(screen.lesson.locator(".onward"), "Starting…");
  const early = await screen.cluster.textContent();
  release();
  await shows(screen.node("n4"), "24.7");
  assert.equal(await screen.page.getByRole("progressbar").count(), 0);

  const later = await open(t, "");
  assert.equal(await later.cluster.textContent(), early, "the page's engine draws the same picture");
});

async function visitWithoutScript(t, hash, options) {
  const { prepare, release } = holding("**/app-*.js");
  const viewport = { width: 1366, height: 650 };
  const screen = await visit(t, hash, { prepare, viewport, waitUntil: "commit", ...options });
  await screen.page.waitForFunction(() => document.readyState !== "loading");
  return { screen, release };
}

test("a newcomer sees the first step before the scripts arrive, and a press of its button counts", async (t) => {
  const { screen, release } = await visitWithoutScript(t, "");
  await shows(screen.cluster, "table samples · 4 nodes");
  const early = await screen.node("n4").boundingBox();
  await screen.onward("Try it");
  await shows(screen.lesson.locator(".onward"), "Starting…");
  release();
  await shows(screen.node("n4"), "24.7");

  const later = await open(t, "", { viewport: screen.page.viewportSize() });
  for (const [side, size] of Object.entries(await later.node("n4").boundingBox())) {
    assert.ok(Math.abs(size - early[side]) < 2, `the node's ${side} changes from ${early[side]} to ${size}`);
  }
});

test("a press counts once if the scripts replace the button before it is let go", async (t) => {
  const { screen, release } = await visitWithoutScript(t, "");
  await screen.lesson.locator(".onward").hover();
  await screen.page.mouse.down();
  release();
  await screen.page.evaluate(() => window.ringside.ready);
  await screen.page.mouse.up();
  await shows(screen.node("n4"), "24.7");
  await shows(screen.lesson.locator(".onward"), "Next");
  await screen.atLessonStep(1);
});

test("a link to another page, or a returning visitor, does not get the first step", async (t) => {
  for (const [hash, saved] of [["#/sandbox"], ["", { "ringside-instruments": "on" }]]) {
    const { screen, release } = await visitWithoutScript(t, hash, { saved });
    assert.equal(await screen.page.locator("#app > *").count(), 0);
    release();
    await screen.page.locator("#app > *").first().waitFor();
  }
});

test("lesson 1 runs to its end, with one download of the engine", async (t) => {
  let downloads = 0;
  const prepare = (context) => context.on("request", (request) => request.url().endsWith(".xz") && downloads++);
  const screen = await open(t, "", { prepare });
  await walkLesson(screen, async (title) => {
    assert.equal(await screen.page.locator("[role=alert], .narration > b").count(), 0, title);
    // At a goal, the main button is plain. The checker draws the goal.
    if (await screen.lesson.locator(".onward:not(.primary)").count()) await shows(screen.lesson, "evt-0");
  });
  assert.equal(screen.page.workers().length, 2, "the checker has started too");
  assert.equal(downloads, 1);
});
