// The first lesson of release 1 is now two lessons. Its links, progress and hand-ins open the same content.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open, shows } from "./browser.js";
import { asFile, button, choose, downloaded, go } from "./course-page.js";

const released = readFileSync("lessons/testdata/atlasmart-v1.md", "utf8");
const answers = [...released.matchAll(/```challenge (\S+)[\s\S]*?```solution\n([^`]*)\n```/g)].map(
  ([, challenge, solution]) => ({ lesson: "atlasmart", challenge, scripts: [solution] }),
);
const titles = [...readFileSync("lessons/01b-copies-and-files.md", "utf8").matchAll(/^## (.*)/gm)].map(([, t]) => t);

test("a released link opens its step in the second lesson, and Next reaches a step with a later number", async (t) => {
  const { page, lesson } = await open(t, "#/lesson/atlasmart/11");
  await shows(lesson.locator("h2"), titles[0]);
  await go(page, "#/lesson/atlasmart/17");
  await shows(lesson, "Design a table for the door openings.");
  assert.match(page.url(), /#\/lesson\/copies-and-files\/\d+$/);
  await go(page, "#/lesson/atlasmart/10");
  await button(lesson, "Try it").click();
  await button(lesson, "Next").click();
  await page.waitForURL(/#\/lesson\/atlasmart\/19$/);
  await page.reload();
  await shows(lesson, "step 11 of 12");
});

test("version 1 progress keeps its place, its steps, its attempts and its Done", async (t) => {
  const progress = JSON.stringify({
    format: "ringside-progress",
    version: 1,
    student: "Ada",
    lessons: [{ id: "atlasmart", step: 16, seen: Array.from({ length: 18 }, (_, i) => i + 1) }],
    attempts: answers.map((answer) => ({ ...answer, hints: 1, solution: answer.scripts })),
  });
  const prepare = (context) =>
    context.addInitScript((text) => {
      if (location.protocol === "http:") localStorage["ringside-progress"] ??= text;
    }, progress);
  const { page, lesson } = await open(t, "", { prepare });
  await shows(lesson, "at time 250");
  await shows(lesson, "✓ Solved");
  await shows(lesson, "An INSERT must give the whole primary key");
  await go(page, "#/course");
  const cards = page.locator("li.card");
  await shows(cards.nth(1), "✓ Done");
  await shows(cards.nth(0), "✓ Done");
  assert.equal(await cards.nth(0).getByRole("progressbar").getAttribute("value"), "10");
  assert.equal(await cards.nth(1).getByRole("progressbar").getAttribute("value"), "8");
  const handIn = JSON.parse(await downloaded(page, "Hand in"));
  assert.deepEqual(handIn.answers.map((one) => `${one.lesson}/${one.challenge}`).sort(), [
    "atlasmart/door-log",
    "atlasmart/own-reading",
  ]);
});

test("a version 1 hand-in gets the same marks from either lesson, and from a copy of the released file", async (t) => {
  const { page, lesson } = await open(t, "#/course");
  await choose(page, "Open a lesson file", asFile("atlasmart.md", released));
  await shows(lesson, "step 1 of 18");
  const copy = page.url().split("/").at(-2);
  await go(page, `#/lesson/${copy}/16`);
  await shows(lesson, "step 16 of 18");
  await go(page, "#/course/mark");
  const handIn = {
    format: "ringside-handin",
    version: 1,
    student: "Ada",
    answers: [answers[0], { ...answers[1], scripts: ["DESCRIBE samples"] }],
  };
  await page.getByLabel("Choose hand-in files").setInputFiles(asFile("ada.json", JSON.stringify(handIn)));
  const whole = await downloaded(page, "Download CSV");
  assert.equal(whole.match(/own-reading,/g).length, 1);
  for (const scope of ["atlasmart", "copies-and-files", copy]) {
    await page.getByLabel("What to mark").selectOption(scope);
    const [head, row] = (await downloaded(page, "Download CSV")).split("\r\n");
    assert.match(head, /,of,atlasmart\/own-reading,atlasmart\/door-log,remarks/, scope);
    assert.match(row, /^Ada,ada.json,1,2,1,0,,/, scope);
  }
});
