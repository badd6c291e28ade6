import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { keyspace, open, shows } from "./browser.js";
import { asFile, button, choose, downloaded, drop, example, go } from "./course-page.js";

const fixture = (name) => readFileSync(`web/test/fixtures/${name}`, "utf8");

test("an instructor writes a lesson, a student solves it, and the instructor marks it", async (t) => {
  const screen = await open(t, "#/sandbox");
  const { page, lesson } = screen;
  const source = page.getByRole("textbox", { name: "Lesson file" });
  const report = page.locator(".workshop-report");
  const goal = page.getByRole("region", { name: "Goal" });

  await t.test("the sandbox becomes a draft that passes its check", async () => {
    await screen.run(
      `${keyspace} CREATE TABLE t (k int PRIMARY KEY, v int); SELEC; INSERT INTO t (k, v) VALUES (1, 2);`,
    );
    await screen.run("SELECT v FROM t WHERE k = 1");
    await screen.run("SELECT * FROM t WHERE v = 2");
    await go(page, "#/course/write");
    await button(page, "Check").click();
    await shows(report, "✓ Every command");
    await button(page, "Draft from the sandbox").click();
    await shows(source, /rows: \[\["2"\]\]/);
    await button(page, "Check").click();
    await shows(report, "✓ Every command");
    assert.match(await downloaded(page, "Download"), /WHERE v = 2;\n```\n\n```expect\nerror: Invalid/);
  });

  await t.test("mistakes have line numbers, and markup stays text", async () => {
    const head = "---\nformat: 1\nid: mine\ntitle: <i>Mine</i>\nminutes: 5\n---\n## One\n";
    await source.focus();
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.insertText(`${head}<img src=x> [a](javascript:alert(1))\n`);
    const preview = page.getByRole("region", { name: "Preview" });
    await shows(preview, /<i>Mine<\/i>.*<img src=x> a/);
    assert.equal(await preview.locator("img, i, a").count(), 0);
    await page.keyboard.insertText("```sql\nHELP\n```");
    await shows(report, 'Line 9: unknown block "sql"');
  });

  await t.test("a link carries the lesson", async () => {
    await drop(page, { "example.md": example });
    await shows(report, "No mistakes");
    await button(page, "Make a link").click();
    await page.goto(await page.getByRole("textbox", { name: "Link to this lesson" }).inputValue());
    await button(lesson, "Try it").click();
    await shows(screen.partition, /ada.*37/);
    await screen.onward("Next");
    await shows(screen.cluster, /ada.*37/);
  });

  await t.test("a state challenge follows each command, and an undo", async () => {
    await shows(goal, "0 of 4 met");
    await screen.type("nodetool flush");
    await shows(goal, /3 of 4 met.*has 2 SSTables, but it should have 1/);
    await screen.type("TRUNCATE people;");
    await shows(goal, "Your command “TRUNCATE people” wrote data");
    await button(page, "Undo").click();
    await shows(goal, "3 of 4 met");
    await button(goal, "Hint 1 of 2").click();
    await shows(lesson, "still in the memtable");
    assert.doesNotMatch(await lesson.innerText(), /Flush, then compact|kept only the newer/);
    await screen.type("nodetool compact");
    await shows(goal, "✓ Solved");
    await shows(lesson, "kept only the newer");
    await button(goal, "Start over").click();
    await shows(goal, "Solved before · 0 of 4 met");
    assert.doesNotMatch(await lesson.innerText(), /kept only the newer/);
    await screen.type("nodetool flush\nnodetool compact");
    await shows(goal, "✓ Solved");
  });

  await t.test("a design is tried with markers, and survives a reload", async () => {
    await screen.goToStep(4);
    await shows(lesson, ":humidity");
    await screen.type("CREATE TABLE w (s text, d date, at timestamp, t double, h int, PRIMARY KEY ((s, d), at));");
    await screen.type("INSERT INTO w (s, d, at, t, h) VALUES (:station, :day, :at, :temp, :humidity);");
    await screen.type("SELECT at, t, h FROM w WHERE s = :station AND d = :day LIMIT 3;");
    await shows(screen.result, "2026-08");
    await shows(goal, /but it should be \(2026-08/);
    await screen.run("SELECT * FROM w WHERE s = :nobody;");
    await shows(goal, "There is no marker :nobody. Check its spelling. A write can use :station");
    await page.reload();
    await shows(goal, /but it should be \(2026-08/);
    await screen.type("SELECT at, t, h FROM w WHERE s = :station AND d = :day ORDER BY at DESC LIMIT 3;");
    await screen.type("SELECT count(*) FROM w WHERE s = :station AND d = :day AND at >= :since;");
    await shows(goal, "✓ Solved");
  });

  await t.test("hand-ins are replayed, whatever they claim", async () => {
    await screen.onward("Finish");
    await page.getByRole("textbox", { name: "Your name" }).fill("Zoë");
    const honest = await downloaded(page, "Hand in");
    const boast = { lesson: "example", challenge: "one-file", scripts: ["HELP"], passed: true, score: 100 };
    const forged = JSON.stringify({ ...JSON.parse(honest), student: "=1+1", solved: 3, answers: [boast] });
    await drop(page, { "zoe.handin.json": honest });
    const scope = page.getByRole("combobox", { name: "What to mark" });
    await scope.selectOption(await scope.getByRole("option", { name: "every kind of block" }).getAttribute("value"));
    await drop(page, { "forged.json": forged, "v1.json": fixture("handin-v1.json"), "essay.txt": "Dear teacher" });
    const rows = page.getByRole("table", { name: "Marks" }).getByRole("row");
    await shows(rows, /essay.txt.*not a Ringside hand-in.*Not read/);
    await shows(rows, /Zoë.*11 of 12/);
    await button(rows.filter({ hasText: "=1+1" }), "0 of 4").click();
    await shows(page.getByRole("region", { name: "Answers" }), /should hold no partitions.*0 of 1.*HELP/);
    const csv = await downloaded(page, "Download CSV");
    for (const line of [
      "'=1+1,forged.json,0,3,0,,,,,0,12,0,0,0,,",
      "Zoë,zoe.handin.json,2,3,1,,1,,,11,12,1,0,4,,7",
      "v1.json,2,3,1,0,1,,,11,12,0,0,4,0,7",
    ]) {
      assert.ok(csv.includes(`${line}\r\n`), `${line} is not in\n${csv}`);
    }
  });
});

test("a student's pages", async (t) => {
  const prepare = (context) => context.route("**/lessons/hosted.md", (route) => route.fulfill({ body: example }));
  const screen = await open(t, "#/course", { prepare });
  const { page, lesson } = screen;

  await t.test("version 1 progress is imported, added to and exported", async () => {
    await choose(page, "Import progress", asFile("p.json", fixture("progress-v1.json")));
    await page.getByRole("link", { name: "Continue lesson 1" }).click();
    await screen.atLessonStep(4);
    await screen.goToStep(5);
    await go(page, "#/course");
    await shows(page.getByRole("region", { name: "Week 1" }), /5 of \d+ steps/);
    const { student, attempts } = JSON.parse(await downloaded(page, "Export progress"));
    assert.deepEqual([student, attempts], ["Ada Byron", JSON.parse(fixture("progress-v1.json")).attempts]);
    await choose(page, "Import progress", asFile("p.json", '{"format":"ringside-progress","version":3}'));
    await shows(page.locator("body"), "made by a newer Ringside");
  });

  await t.test("a version 1 link opens at a step, with its notes and the imported attempt", async () => {
    await page.getByRole("checkbox", { name: "Show speaker notes" }).check();
    await go(page, fixture("lesson-v1.link").trim());
    await shows(lesson, /lesson of 15 minutes.*duplicate key/);
    await go(page, `${fixture("lesson-v1.link").trim()}/2`);
    await shows(page.getByRole("region", { name: "Goal" }), "✓ Solved");
  });

  await t.test("a lesson beside the site opens, and its solution comes after the hints", async () => {
    await go(page, "#/lesson/hosted/3");
    await button(lesson, "Hint 1 of 1").click();
    await button(lesson, "Show solution").click();
    await button(lesson, "Start over with this").click();
    await shows(page.getByRole("region", { name: "Goal" }), "✓ Solved");
    await go(page, "#/lesson/missing");
    await shows(lesson, "no lesson named missing");
  });

  await t.test("the glossary and the reference are searched, and an example runs", async () => {
    await go(page, "#/course/glossary");
    await page.getByRole("searchbox").fill("tombstone");
    await shows(page.getByRole("term").first(), /tombstone/i);
    for (const [short, term] of [
      ["lwt", /^Lightweight transaction/],
      ["CL", /^Consistency level/],
      ["rf", /^Replication/],
    ]) {
      await page.getByRole("searchbox").fill(short);
      await shows(page.getByRole("term").first(), term);
    }
    await page.getByRole("link", { name: "Commands" }).click();
    await page.getByRole("searchbox", { name: "Search the commands" }).fill("ttl");
    await button(page.getByRole("article").first(), "Try it").click();
    await shows(screen.result, /ttl\(total\).*3600/);
  });
});
