// A student's and an instructor's work survives reloads, second tabs, failed downloads and new editions.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { address, open, Screen, shows } from "./browser.js";
import { asFile, button, choose, downloaded, drop, example, go } from "./course-page.js";

const goalOf = (page) => page.getByRole("region", { name: "Goal" });
const hosting = (context) => context.route("**/lessons/example.md", (route) => route.fulfill({ body: example }));
const storedAttempts = (page) => page.evaluate(() => JSON.parse(localStorage["ringside-progress"]).attempts);
const secondEdition = example.replace("sstable count of club.people: 1", "sstable count of club.people: 2");

const solutionIn = (step) => /```solution\n([^`]*)\n```/.exec(step)[1];

async function newTab(page, hash) {
  const other = await page.context().newPage();
  await other.goto(address + hash);
  return new Screen(other);
}

test("a student's work", async (t) => {
  const screen = await open(t, "#/lesson/example/1", { prepare: hosting });
  const { page, lesson } = screen;
  const goal = goalOf(page);

  await t.test("a guess, a command that was tried and one's own are there after a reload", async () => {
    await button(lesson, "It fails").click();
    await button(lesson, "Try it").click();
    await button(lesson, "Replay").waitFor();
    await screen.run("INSERT INTO people (name, age) VALUES ('bo', 5);");
    await screen.run("SELECT age FROM people WHERE name = 'bo';");
    const before = await lesson.innerText();
    await page.reload();
    await shows(lesson, "your guess");
    await shows(screen.result, /age\s*5/);
    assert.equal(await lesson.innerText(), before);
    assert.deepEqual((await screen.run("SELECT age FROM people WHERE name = 'bo';"))[0].rows, [["5"]]);
  });

  await t.test("looking back in a challenge changes nothing saved", async () => {
    await screen.onward("Next");
    await shows(goal, "0 of 4 met");
    await screen.run("nodetool flush");
    await screen.run("nodetool compact");
    await shows(goal, "✓ Solved");
    const before = await storedAttempts(page);
    await button(page, "Undo").click();
    await button(page, "Undo").click();
    await shows(goal, "Solved before · 0 of 4 met");
    assert.deepEqual(await storedAttempts(page), before);
  });

  await t.test("the plain address opens the saved place, and two tabs keep both tries", async () => {
    const other = await newTab(page, "");
    await shows(other.lesson, "Tidy the files");
    await shows(goalOf(other.page), "✓ Solved");
    await other.run("nodetool status");
    // One tab's storage reaches another a moment later, and no person changes tabs as fast as this test.
    await page.waitForFunction(() => localStorage["ringside-progress"].includes("nodetool status"));
    await screen.run("nodetool flush club");
    await other.page.close();
    await goal.getByText("Your other tries (1)").click();
    await shows(goal, /nodetool compact\s*nodetool status/);
    await button(goal, "Go back to this").click();
    await shows(goal, "✓ Solved");
    await shows(goal, "nodetool flush club");
  });

  await t.test("the lesson's solution does not replace one's own, and a hand-in holds no password", async () => {
    const own = ["CREATE ROLE me WITH PASSWORD = 'my-secret';", "SELECT age FROM people WHERE name = 'ada' LIMIT 1;"];
    await screen.goToStep(3);
    await shows(goal, "0 of 1 met");
    for (const script of own) await screen.run(script);
    await shows(goal, "✓ Solved");
    for (const name of ["Hint 1 of 1", "Show solution", "Start over with this"]) await button(goal, name).click();
    await shows(goal, "Your other tries (1)");
    await shows(screen.history.getByRole("listitem").first(), "name = 'ada';");
    await shows(goal, "✓ Solved");
    await go(page, "#/course");
    await page.getByRole("textbox", { name: "Your name" }).fill("Bo");
    const handIn = await downloaded(page, "Hand in");
    assert.equal(JSON.parse(handIn).answers.find(({ challenge }) => challenge === "one-member").scripts[1], own[1]);
    assert.doesNotMatch(handIn + (await downloaded(page, "Export progress")), /my-secret/);
  });

  await t.test("a new edition is done only if the answers pass it", async () => {
    await go(page, "#/lesson/example/4");
    await shows(goal, ":humidity");
    await screen.run(solutionIn(example.split(/^## /m)[4]));
    await shows(goal, "✓ Solved");
    await go(page, "#/course");
    const reworded = example.replace("title: A lesson", "title: Reworded").replace("('ada', 36)", "('ada', 35)");
    for (const text of [secondEdition.replace("title: A lesson", "title: Harder"), reworded]) {
      await drop(page, { "lesson.md": text });
      await shows(page.locator(".lesson-place"), /Harder|Reworded/);
      await go(page, "#/course");
    }
    const cards = page.getByRole("region", { name: "Added lessons" }).locator(".card");
    await shows(cards, /Reworded.*✓ Done/);
    await shows(cards, /Harder.*○Tidy the files✓Ask for one member✓Design a table.*4 of 4 steps/);
    await button(cards.first(), "Remove").click();
    await button(page, "Put back").click();
    await shows(cards, "Harder");
  });

  await t.test("another person's progress is imported only after a question", async () => {
    const file = asFile("p.json", readFileSync("web/test/fixtures/progress-v1.json", "utf8"));
    const before = await page.evaluate(() => localStorage["ringside-progress"]);
    await choose(page, "Import progress", file);
    await shows(page.locator(".notice"), /work of Ada Byron.*work of Bo/);
    assert.equal(await page.evaluate(() => localStorage["ringside-progress"]), before);
    await button(page, "Mix them").click();
    await shows(page.getByRole("region", { name: "Week 1" }), /4 of \d+ steps/);
    await button(page, "Take it out again").click();
    await shows(page.getByRole("region", { name: "Week 1" }).locator(".card").first(), /\D0 of \d+ steps/);
  });
});

test("a design is saved and judged although the checker's download fails for a while", async (t) => {
  const isDesign = (step) => step.includes("```data") && !step.includes("```cql");
  const steps = readdirSync("lessons")
    .filter((name) => /^\d.*\.md$/.test(name))
    .map((name) => readFileSync(`lessons/${name}`, "utf8").split(/^## /m))
    .find((steps) => steps.some(isDesign));
  const statements = solutionIn(steps.find(isDesign)).split(/(?<=;)\n/);
  const screen = await open(t, `#/lesson/${/^id: (.*)/m.exec(steps[0])[1]}/1`);
  const { page } = screen;
  await screen.goToStep(steps.findIndex(isDesign));
  await shows(goalOf(page), "0 of");
  for (const statement of statements.slice(0, -1)) await screen.run(statement);
  // The first worker is the engine's, and the checker's comes after it.
  let workers = 0;
  await page.context().route("**/worker-*.js", (route) => (workers++ ? route.abort() : route.continue()));
  await page.reload();
  await shows(goalOf(page), "the page keeps trying");
  await screen.run(statements.at(-1));
  assert.deepEqual((await storedAttempts(page))[0].scripts, statements);
  await page.context().unroute("**/worker-*.js");
  await shows(goalOf(page), "✓ Solved");
  await screen.result.getByRole("table").waitFor();
  assert.doesNotMatch(await goalOf(page).innerText(), /keeps trying/);
});

test("an instructor's work", async (t) => {
  const progress = readFileSync("web/test/fixtures/progress-v1.json", "utf8");
  const { page } = await open(t, "#/course/write", { saved: { "ringside-progress": progress } });
  const sourceOf = (page) => page.getByRole("textbox", { name: "Lesson file" });
  const drafts = page.getByRole("combobox", { name: "Your drafts" });
  const append = async (page, text) => {
    await sourceOf(page).press("ControlOrMeta+End");
    await page.keyboard.insertText(text);
  };

  await t.test("two tabs and a new start overwrite no draft", async () => {
    await append(page, "Shared. ");
    const { page: other } = await newTab(page, "#/course/write");
    await append(other, "Theirs.");
    await shows(sourceOf(other), "Shared. Theirs.");
    await append(page, "Ours.");
    await other.reload();
    await sourceOf(other).press("ControlOrMeta+End");
    await shows(sourceOf(other), "Shared. Theirs.");
    await other.close();
    await page.getByRole("combobox", { name: "Start from" }).selectOption("atlasmart");
    await shows(sourceOf(page), "id: my-atlasmart");
    await button(page, "Try as a student").click();
    await shows(page.locator(".lesson-place"), "1 of");
    await go(page, "#/course/write");
    await button(page, "Remove draft").click();
    await sourceOf(page).press("ControlOrMeta+End");
    await shows(sourceOf(page), "Shared. Ours.");
    await button(page, "Put back").click();
    await drafts.selectOption({ index: 0 });
    await shows(sourceOf(page), "id: my-atlasmart");
    assert.equal(await drafts.getByRole("option").count(), 3);
  });

  await t.test("version 1 progress is solved in the edition that its answer passes", async () => {
    for (const text of [example, secondEdition]) {
      await drop(page, { "example.md": text });
      await shows(sourceOf(page), "id: example");
      await page.getByRole("textbox", { name: "Link to this lesson" }).waitFor({ state: "detached" });
      await button(page, "Make a link").click();
      await page.getByRole("textbox", { name: "Link to this lesson" }).waitFor();
    }
    await go(page, "#/course");
    const cards = page.getByRole("region", { name: "Added lessons" }).locator(".card");
    await shows(cards.nth(1), "✓Tidy the files");
    await page.getByText("being checked again").waitFor({ state: "detached" });
    await shows(cards.nth(2), "○Tidy the files");
  });

  await t.test("each answer is marked by the edition that the student had", async () => {
    const { lessons } = await page.evaluate(() => JSON.parse(localStorage["ringside-shelf"]));
    const [first, second] = lessons.slice(1).map(({ outline }) => outline.steps[1].edition);
    const handIn = (student, edition, script) => {
      const answers = [{ lesson: "example", challenge: "one-file", edition, scripts: [script] }];
      return JSON.stringify({ format: "ringside-handin", version: 1, student, answers });
    };
    const both = "nodetool flush\nnodetool compact";
    await go(page, "#/course/mark");
    await page.getByRole("combobox", { name: "What to mark" }).selectOption(lessons[1].key);
    await drop(page, {
      a: handIn("Al", first, both),
      b: handIn("Bo", second, "nodetool flush"),
      c: handIn("Cy", second, both),
      d: handIn("Di", "unknown", "nodetool flush"),
    });
    const lines = (await downloaded(page, "Download CSV")).split("\r\n");
    const solved = lines.slice(1, 5).map((line) => line.split(",").slice(0, 7).join());
    assert.deepEqual(solved, ["Al,a,1,3,1,,", "Bo,b,1,3,1,,", "Cy,c,0,3,0,,", "Di,d,0,3,,,"]);
    assert.match(lines[4], /an edition of the lesson that was not found/);
  });
});
