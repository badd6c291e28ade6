import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { keyspace, open, shows } from "./browser.js";

const region = (page, name) => page.getByRole("region", { name, exact: true });
const openTab = (page, name) => page.getByRole("group", { name: "Findings" }).getByRole("button", { name }).click();
const cells = (page, name) => region(page, name).locator("> div");

async function expectCells(page, name, ...expected) {
  for (const [i, pattern] of expected.entries()) await shows(cells(page, name).nth(i), pattern);
}

async function fill(field, text) {
  await field.fill(text);
  await field.press("Enter");
}

test("the Lab", async (t) => {
  const screen = await open(t, "#/sandbox");
  const { page } = screen;
  await screen.run(`${keyspace} sim generate jobs preset=queue rows=1200`);

  await t.test("the Signals tab finds a queue's tombstones, and leads to a node", async () => {
    await screen.fromMenu("Result menu", "Signals");
    await screen.result.getByRole("button", { name: /^Tombstones.*Alert.*1,1\d\d/ }).click();
    await shows(screen.result, /worst of 60 reads examined 1,1\d\d tombstones/);
    await screen.result.getByRole("button", { name: /^Imbalance/ }).click();
    const empty = screen.result.getByTitle(/^n\d: 0 live rows/);
    await empty.click();
    const name = `Inside ${(await empty.textContent()).slice(0, 2)}`;
    await page.getByRole("button", { name, pressed: true }).waitFor();
  });

  await t.test("the four AtlasMart designs differ as the lesson predicts", async () => {
    await screen.fromMenu("More", "Lab");
    await region(page, "Design D").getByRole("list").waitFor({ timeout: 60_000 });
    const marks = async (letter) =>
      (await region(page, `Design ${letter}`).locator("li").allTextContents()).map((text) => text[0]).join("");
    assert.deepEqual(await Promise.all([..."ABCD"].map(marks)), ["✗✗✓✓", "✓✓✗✗", "✓✓✗✓", "✓✓✓✓"]);
    const direct = /one partition✓ The right 60 rowsPartitions1Nodes1Rows read60/;
    const scan = /Scans the ring.*right 60 rowsPartitions7,200Nodes4Rows read7,200/;
    await expectCells(
      page,
      "What did device d7 report on 31 August?",
      scan,
      /FILTERING.*Partitions1Nodes1Rows read1,20\d/,
      direct,
      direct,
    );
    await expectCells(
      page,
      "What are its latest three readings?",
      "Wrong rows",
      "right 3 rows",
      "right 3 rows",
      /Merges 4.*right 3/,
    );
    await openTab(page, "Signals");
    await expectCells(page, "Partition size", "has 1 row", "has 3,600 rows", "has 180 rows", /has 6\d rows/);
    await expectCells(page, "Hot keys", "<1%", "50%", "3%", "3%");
  });

  await t.test("a bar leads to its partition", async () => {
    await cells(page, "Hot keys").nth(1).getByRole("button", { name: /^'t3'/ }).click();
    await shows(screen.partition, "t3");
    await page.getByRole("link", { name: "Back to the comparison" }).click();
  });

  await t.test("the suggested bucket bounds a design, and the edit is kept in the address", async () => {
    await openTab(page, "Growth");
    await expectCells(page, "Projected sizes", "Rows111", /Rows173K/, "Rows8,640259K3.15M", /Rows8,64\d8,64\d8,64\d/);
    await page.getByRole("button", { name: "Suggested: bucket by week" }).click();
    await shows(region(page, "Design C"), /week.*Partitions stop growing/);
    await page.getByRole("button", { name: "Edit workload" }).click();
    await fill(page.getByLabel("Options and rules"), "preset=atlasmart reeds=5%");
    await shows(region(page, "Design D").getByRole("alert"), "Did you mean reads?");
    await page.waitForFunction(() => location.hash.length > 100);
    const downloading = page.waitForEvent("download");
    await page.getByRole("button", { name: "Save", exact: true }).click();
    const saved = JSON.parse(readFileSync(await (await downloading).path(), "utf8"));
    assert.deepEqual([saved.format, saved.version, saved.designs[2].bucket], ["ringside-comparison", 2, 168]);
    await page.reload();
    await shows(region(page, "Design C"), /week.*Did you mean reads/);
  });

  await t.test("a version 1 file opens, and a damaged link says so", async () => {
    const choosing = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Open comparison" }).click();
    await (await choosing).setFiles("web/test/fixtures/v1.ringside-lab.json");
    await shows(region(page, "Write amplification").getByRole("listitem").last(), /last [2-9]\.\d×/);
    await openTab(page, "Queries");
    await expectCells(page, "Which readings are dry?", /The right \d+ rows/, /Wrong rows: \d+ extra/);
    await openTab(page, "Cells");
    await expectCells(
      page,
      "Column humidity",
      /tombstone.*not included in index.*Contract broken/,
      /sentinel.*treated as real/,
    );
    await page.evaluate(() => location.assign("#/lab/AAAA"));
    await shows(page.locator("body"), "This link is damaged");
  });

  await t.test("Open file opens a comparison from another page", async () => {
    await page.evaluate(() => location.assign("#/lab/atlasmart"));
    await shows(region(page, "Design A"), "By event");
    await page.getByRole("link", { name: "Course", exact: true }).click();
    await page.getByLabel("Open file").setInputFiles("web/test/fixtures/v1.ringside-lab.json");
    await region(page, "Write amplification").waitFor();
  });

  await t.test("the sandbox is as it was left", async () => {
    await page.getByRole("link", { name: "Sandbox" }).click();
    await screen.editor.waitFor();
    assert.deepEqual((await screen.run("SELECT count(*) FROM ks.jobs;"))[0].rows, [["60"]]);
  });
});
