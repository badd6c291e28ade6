// A newcomer's first visit. The Pages workflow runs this file before it publishes the site.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, shows, visit } from "./browser.js";
import { walkLesson } from "./walk.js";

test("lesson 1 has its picture and a working button before the engine arrives", async (t) => {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const prepare = (context) => context.route("**/engine-*", (route) => held.then(() => route.continue()));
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
