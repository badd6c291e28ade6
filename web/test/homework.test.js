import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { progressFormat } from "../session/course/formats.js";
import { fromFile, toFile } from "../session/share/envelope.js";
import { open, root, shows } from "./browser.js";
import { asFile, button, choose, downloaded, drop, go } from "./course-page.js";

const authorsFile = "lessons/testdata/homework.md";
const homework = readFileSync(authorsFile, "utf8");

async function giveId(page, id) {
  await page.getByRole("textbox", { name: "Your student id" }).fill(id);
  await button(page, "Start the homework").click();
}

test("an author exports a homework, a student hands it in, and the page marks as the command line does", async (t) => {
  const { page: author } = await open(t, "#/course/write");
  const report = author.locator(".workshop-report");
  await author.getByLabel("Start from").selectOption("A new homework");
  await shows(
    author.getByRole("region", { name: "Preview" }),
    /\(3 points\).*tombstone \(1 point, hidden from students\)/,
  );
  await button(author, "Check").click();
  await shows(report, "each of 50 student ids");
  await drop(author, { "taken.md": homework.replace("id: prices", "id: keys") });
  await shows(report, "No mistakes");
  await button(author, "Student copy").click();
  await shows(report, "Line 3: a built-in lesson has the id keys");
  await drop(author, { "unsolvable.md": homework.replace("```solution\nUPDATE", "```solution\n-- UPDATE") });
  await shows(report, "No mistakes");
  await button(author, "Make a link").click();
  await shows(report, "this solution does not pass");
  assert.equal(await author.getByRole("textbox", { name: "Link to this lesson" }).count(), 0);
  await drop(author, { "homework.md": homework });
  await shows(report, "No mistakes");
  const copy = await downloaded(author, "Student copy");
  assert.doesNotMatch(copy, /secret|UPDATE|tombstone/);
  await button(author, "Make a link").click();

  const student = await open(t, "#/course");
  const { page } = student;
  const goal = page.getByRole("region", { name: "Goal" });
  await page.goto(await author.getByRole("textbox", { name: "Link to this lesson" }).inputValue());
  await giveId(page, "S100");
  assert.equal((await page.evaluate(() => JSON.parse(localStorage["ringside-shelf"]))).lessons[0].source, copy);
  await shows(goal, /0 of 2 points.*Make the bell cost 96 euros.*\(2 points\).*for 3 more points/);
  await button(goal, "Hint 1 of 1").click();
  await student.type("UPDATE prices SET euros = 96, note = null WHERE item = 'bell';");
  await shows(goal, "✓ Solved");
  assert.equal(await button(goal, "Show solution").count(), 0);
  await go(page, "#/course");
  await shows(page.getByRole("region", { name: "Added lessons" }), "✓A new price");
  await page.getByRole("textbox", { name: "Your name" }).fill("Ada");
  const handIn = await downloaded(page, "Hand in");
  const { id, answers } = JSON.parse(handIn);
  assert.deepEqual([id, answers[0].hints, answers[0].solution_seen], ["S100", 1, false]);

  await page.getByRole("textbox", { name: "Your student id" }).fill("s101");
  await page.keyboard.press("Tab");
  await shows(page.getByRole("region", { name: "Added lessons" }), "○A new price");
  await page.getByRole("link", { name: "A new price" }).click();
  await shows(goal, "Make the pump cost 19 euros");
  await student.type("UPDATE prices SET euros = 1 WHERE item = 'pump';");
  await page.waitForFunction(() => localStorage["ringside-progress"].includes("euros = 1 "));
  await go(page, "#/course");
  assert.match(await downloaded(page, "Hand in"), /euros = 1 WHERE/);
  await go(page, "#/course/mark");
  await drop(page, { "a.json": handIn });
  await shows(page.getByRole("alert"), "This is a student copy");

  const files = {
    "byronada_41_900_work.json": handIn,
    "hoppergrace_42_901_work.json": handIn,
    "roster.csv": 'Student,ID,SIS User ID,SIS Login ID,Section\n"Byron, Ada",41,s100,,\n"Hopper, Grace",42,s101,,\n',
  };
  // An author who has tried the student copy still marks with their own file.
  await go(author, "#/course");
  await choose(author, "Open a lesson file", asFile("copy.md", copy));
  await button(author, "Start the homework").waitFor();
  await go(author, "#/course/mark");
  await drop(author, files);
  await shows(author.getByRole("table", { name: "Marks" }), /Byron, Ada.*2 of 10.*Hopper, Grace.*not this student's/);
  await shows(author.getByRole("region", { name: "Class summary" }), /No tombstone was written.*2 of 2/);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  const [first, second, roster] = Object.keys(files).map((name) => join(root, name));
  const options = ["mark", "--format", "canvas", "--roster", roster, authorsFile, first, second];
  const printed = execFileSync("dist/ringside", options, { encoding: "utf8", stdio: "pipe" });
  assert.equal(await downloaded(author, "Download for Canvas"), printed);
  assert.match(await downloaded(author, "Download feedback pages"), /byronada_41_900_feedback\.html/);

  const endless = "sim generate prices rows=200000\nTRUNCATE prices;\n".repeat(2000);
  await drop(author, { "slow.json": handIn.replace(/"UPDATE.*"/, JSON.stringify(endless)) });
  await shows(author.locator(".marking-progress"), /[12] of 3 answers checked/);
  await button(author, "Cancel").click();
  await button(author, "Continue marking").waitFor();
});

test("a built-in homework is solved and marked in the page, which holds none of its solutions", async (t) => {
  const site = readdirSync("dist/site").filter((name) => name.endsWith(".js"));
  const text = [...site.map((name) => `dist/site/${name}`), "dist/engine.wasm"]
    .map((path) => readFileSync(path))
    .join();
  assert.ok(text.includes("Its price is {{price}}"));
  for (const name of readdirSync("lessons/homework")) {
    const answers = readFileSync(`lessons/homework/${name}`, "utf8").matchAll(
      /^```(?:solution|alternative)\n([^`]*)/gm,
    );
    const telling = [...answers].flatMap(([, script]) => script.split("\n").filter((line) => line.includes("{{")));
    assert.ok(telling.length > 4);
    for (const line of telling) assert.ok(!text.includes(line), line);
  }

  const screen = await open(t, "#/course");
  const { page } = screen;
  await page.getByRole("link", { name: "Enough copies" }).click();
  await giveId(page, "s100");
  const goal = page.getByRole("region", { name: "Goal" });
  const [, keyspace, lost] = /keyspace (\w+)\. .* when (\w+) replica/s.exec(await goal.innerText());
  const tooMany = { one: 4, two: 6, three: 8 }[lost];
  await screen.type(
    `CREATE KEYSPACE ${keyspace} WITH replication = {'class': 'SimpleStrategy', 'replication_factor': ${tooMany}};`,
  );
  await shows(goal, "3 of 5 points");
  await go(page, "#/course");
  await page.getByRole("textbox", { name: "Your name" }).fill("Ada");
  const handIn = await downloaded(page, "Hand in");
  await go(page, "#/course/mark");
  await drop(page, { "a.json": handIn });
  await shows(page.getByRole("table", { name: "Marks" }), /Enough copies.*Ada s100\s*3 of \d+\s*3 of 5/);
  await choose(page, "Choose a roster", asFile("class.csv", "Ada,s100"));
  await shows(page.locator("body"), "needs a row that names its columns");
});

test("a damaged progress file is refused with its flaw", async () => {
  const attempts = [{ lesson: "one", challenge: "a", scripts: [] }];
  for (const [body, flaw] of [
    [{ student: 7 }, /"student" is not a name/],
    [{ student: "", lessons: [{ id: "one", step: -1, seen: [] }] }, /not an id with step numbers/],
    [{ student: "", lessons: [], attempts }, /no count of hints/],
  ]) {
    await assert.rejects(fromFile(progressFormat, toFile(progressFormat, body)), flaw);
  }
});
