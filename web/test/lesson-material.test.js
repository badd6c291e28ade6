import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { keyspace, open, shows } from "./browser.js";
import { button, downloaded, drop, go } from "./course-page.js";

const material = readFileSync("lessons/testdata/material.md", "utf8");
const directionOf = (locator) => locator.first().evaluate((element) => getComputedStyle(element).direction);

// The test fails on any request to another site, and the lesson names two.
test("a right-to-left lesson with a file, a table and images", async (t) => {
  const screen = await open(t, "#/course", { viewport: { width: 1366, height: 650 } });
  const { page, lesson } = screen;
  await drop(page, { "material.md": material });

  await t.test("the prose runs from the right, and code from the left", async () => {
    const outcomes = lesson.getByRole("note", { name: "Outcomes" });
    assert.equal(await directionOf(outcomes.locator("[lang=ar] li")), "rtl");
    assert.equal(await directionOf(outcomes.locator("code")), "ltr");
    assert.equal(await directionOf(lesson.locator(".lesson-command .code")), "ltr");
  });

  await t.test("the file is loaded, and only the student's own choice is explained", async () => {
    const explanation = lesson.getByRole("note", { name: "About your choice" });
    await button(lesson, "3").click();
    assert.equal(await explanation.count(), 0);
    await screen.onward("Try it");
    await shows(explanation, /3الفاصلة/);
    assert.equal(await explanation.count(), 1);
    await shows(screen.result, /count2/);
  });

  await t.test("tables and images are drawn, and an optional step can be skipped", async () => {
    await screen.onward("Next");
    await shows(lesson.getByRole("row").last(), "peopleint");
    const widths = await lesson
      .locator("img")
      .evaluateAll((images) => Promise.all(images.map((image) => image.decode().then(() => image.naturalWidth > 0))));
    assert.deepEqual(widths, [true, true]);
    await shows(lesson, "not inside this lesson");
    assert.notEqual(await page.title(), "ran");
    await lesson.getByRole("link", { name: "Skip 1 optional step" }).click();
    await screen.type("COPY towns (name, people) FROM 'towns.csv';");
    await shows(page.getByRole("region", { name: "Goal" }), "Solved");
  });

  await t.test("a reworded edition shows the prediction that was made", async () => {
    const reworded = material
      .replace("## تحميل البيانات", "## Load")
      .replace("كم صفًا", "How many")
      .replace("[ ] 3", "[ ] Three");
    await drop(page, { "material.md": reworded });
    await shows(lesson, "1. Load");
    await screen.goToStep(1);
    await shows(lesson.locator(".choice[aria-pressed=true]"), "Three");
  });

  await t.test("an edition with other data does not show the old rows", async () => {
    await drop(page, { "material.md": material.replace("Cairo,10", "Cairo,10\nTunis,1") });
    await shows(lesson, "1. تحميل");
    await screen.goToStep(2);
    await screen.goToStep(1);
    await screen.onward("Try it");
    await shows(screen.result, /count3/);
  });
});

test("a draft holds the files that the sandbox read, and passes its check", async (t) => {
  const screen = await open(t, "#/sandbox");
  const { page } = screen;
  await screen.run(`${keyspace} CREATE TABLE t (k int PRIMARY KEY, v text);`);
  await drop(page, { "my rows.csv": '\ufeffk,v\r\n1,"a\r\n```\r\nb"\r\n2,Zoë\u00a0B \r\n' });
  await shows(page.locator("body"), "Zoë");
  const results = await screen.run(
    "COPY t FROM 'my rows.csv' WITH HEADER = true; COPY t TO 'out.csv'; COPY t FROM 'out.csv'; SELECT * FROM t;",
  );
  assert.equal(results.at(-1).rows.length, 2);
  await go(page, "#/course/write");
  await button(page, "Draft from the sandbox").click();
  await shows(page.getByRole("textbox", { name: "Lesson file" }), "file my rows.csv");
  await button(page, "Check").click();
  await shows(page.locator(".workshop-report"), "✓ Every command");
  assert.doesNotMatch(await downloaded(page, "Download"), /file out.csv/);
});
