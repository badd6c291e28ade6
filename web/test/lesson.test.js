import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open, roomy, shows } from "./browser.js";
import { walkLesson, workThrough } from "./walk.js";

/** Whichever depth a step shows, it draws the first partition of d7 as a card. */
const d7 = ({ page }) => page.locator(".stage .partition-card[data-is~=d7][data-is~='2026-08-29']").first();

/** Checks what the screen shows at the end of steps, by the number in their address, which outlasts their wording. */
async function walkAndCheck(screen, file, checks) {
  const steps = readFileSync(`lessons/${file}.md`, "utf8").split(/^## /m);
  const unchecked = new Set(Object.keys(checks));
  await walkLesson(screen, async (title) => {
    const source = steps.find((step) => step.startsWith(`${title}\n`));
    const firstChoices = [...source.matchAll(/```predict\n[\s\S]*?^- \[(.)\]/gm)];
    assert.deepEqual(
      await screen.lesson.locator(".choice[aria-pressed=true] > b").allTextContents(),
      firstChoices.map(([, mark]) => (mark === "x" ? "✓ you were right" : "✗ your guess")),
      title,
    );
    const number = screen.page.url().split("/").at(-1);
    if (unchecked.delete(number)) await checks[number](screen);
  });
  assert.deepEqual([...unchecked], []);
}

test("lesson 1 to its end, then a table of one's own at all three depths", async (t) => {
  const screen = await open(t, "");
  const { page, cluster, partition, result } = screen;
  await walkAndCheck(screen, "01-atlasmart", {
    async 3() {
      await shows(cluster, /token 1112926379.*remainder 3/);
      await shows(screen.node("n4"), /d7.*300/);
    },
    async 4() {
      assert.deepEqual(await d7(screen).locator(".clustering-value").allTextContents(), ["300", "200", "100"]);
      await cluster.getByRole("button", { name: "Look inside n4" }).click();
      await shows(screen.box("Commit log"), /300.*100.*200/);
      await shows(screen.box("Memtable"), /300.*200.*100/);
    },
    async 6() {
      assert.equal(await d7(screen).getByText("no cell").count(), 2);
      assert.equal(await d7(screen).locator("[data-is~=cell]").count(), 4);
    },
    8: () => shows(result, /1 partition1 node/),
    9: () => shows(result.getByRole("figure", { name: "Primary key" }), /event_id✗/),
    10: () => shows(result, /4 partitions4 nodes/),
  });

  await page.setViewportSize(roomy.viewport);
  await page.getByRole("button", { name: "Show all instruments" }).click();
  await screen.type("CREATE TABLE birds (site text, seen int, kind text, ring text, PRIMARY KEY (site, seen));");
  await shows(partition, /sitepartition key.*seenclustering/);
  await screen.type("INSERT INTO birds (site, seen, kind) VALUES ('marsh', 9, 'heron');");
  await screen.type("INSERT INTO birds (site, seen, kind) VALUES ('marsh', 2, 'snipe');");
  for (const view of [cluster, partition, screen.box("Memtable")]) {
    await shows(view, /marsh.*2snipeno cell.*9heronno cell/);
  }
  const [{ rows }] = await screen.run("SELECT token(site) FROM birds WHERE site = 'marsh' LIMIT 1;");
  await shows(partition, `token ${rows[0][0]}`);
  await cluster.getByTitle(`token ${rows[0][0]}`).waitFor();

  await screen.onward("Finish");
  await shows(page.getByRole("region", { name: "Week 1" }).getByRole("listitem").first(), /(\d+) of \1 steps|Done/);
  await shows(page.getByRole("region", { name: "Core path" }).getByRole("listitem").first(), "Done");
  // The second lesson is optional, so the core path goes on with the third.
  await page.getByRole("link", { name: "Start lesson 3" }).click();
  await screen.atLessonStep(1);
  assert.match(page.url(), /lesson\/keys\/1$/);
});

test("lesson 2 to its end", async (t) => {
  const screen = await open(t, "#/lesson/copies-and-files", roomy);
  await walkAndCheck(screen, "01b-copies-and-files", {
    async 3() {
      await shows(screen.box("Memtable"), /100.*24\.1/);
      await shows(screen.box("SSTable 1"), /^SSTable 1read.*300.*100.*42\.1/);
      await shows(screen.box("SSTable 2"), /^SSTable 2read.*200/);
    },
    async 4() {
      await screen.fromMenu("Storage menu", "Overview");
      await shows(screen.box("SSTable 4"), /300.*200.*100/);
      assert.equal(await screen.box("SSTable 1").count(), 0);
    },
  });
});

test("a step looks the same however it is reached", async (t) => {
  const screen = await open(t, "#/lesson/copies-and-files/3", roomy);
  const picture = async () => {
    await workThrough(screen);
    await shows(screen.box("SSTable 2"), "read");
    return Promise.all(
      [screen.cluster, screen.partition, screen.storage, screen.result].map((view) => view.innerText()),
    );
  };
  const direct = await picture();

  await screen.goToStep(9);
  await screen.goToStep(6);
  await screen.run("DROP TABLE samples; sim stop n2");
  assert.deepEqual(await picture(), direct);
  await shows(screen.lesson, "were undone");

  await screen.goToStep(5);
  await workThrough(screen);
  await screen.goToStep(6);
  assert.deepEqual(await picture(), direct);

  // The later steps were taken back by the lesson, so the student is not told of undoing them.
  await screen.goToStep(2);
  await workThrough(screen);
  await screen.run("sim stop n1");
  assert.equal(await screen.page.getByText("What you had undone").count(), 0);
});
