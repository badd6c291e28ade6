// Autosave, scenario files and links, in the browser. formats.test.js tries the readers on their own.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { address, open, Screen, shows } from "./browser.js";
import { atStep, button, downloaded, insert, notice, openScenario, reload, stored, table } from "./notes.js";

const fixture = (name) => readFileSync(`web/test/fixtures/${name}`, "utf8");

test("work is saved as it happens", async (t) => {
  const screen = await open(t, "#/sandbox", { instruments: true });
  const { page } = screen;

  await t.test("it is back after a reload, with its files and what can be redone", async () => {
    await screen.run(
      `${table} ${insert(1)} COPY notes TO 'notes.csv'; TRUNCATE notes; COPY notes FROM 'notes.csv'; ${insert(2)}`,
    );
    await button(page, "Undo").click();
    await atStep(page, "7 / 8");
    await reload(page);
    await atStep(page, "7 / 8");
    await button(page, "Redo").click();
    assert.deepEqual(await stored(screen), ["1", "2"]);
  });

  await t.test("a second tab starts empty, and two tabs on the same work both keep theirs", async () => {
    const other = new Screen(await page.context().newPage());
    await other.page.goto(`${address}#/sandbox`);
    await atStep(other.page, "0 / 0");
    await button(other.page, "Continue it").click();
    await atStep(other.page, "9 / 9");
    await other.run(insert(3));
    await screen.run(insert(4));
    await Promise.all([reload(page), reload(other.page)]);
    assert.deepEqual(
      [await stored(screen), await stored(other)],
      [
        ["1", "2", "4"],
        ["1", "2", "3"],
      ],
    );
    await other.page.close();
  });

  await t.test("full or blocked storage is reported, and a later save makes up for it", async () => {
    await page.evaluate(() => {
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (...given) {
        if (window.full && this.name === "steps") throw new DOMException("", "QuotaExceededError");
        return put.apply(this, given);
      };
      window.full = true;
    });
    await screen.run(insert(5));
    await shows(page.getByRole("alert"), "storage is full, so your work is not being saved");
    const [dialog] = await Promise.all([
      page.waitForEvent("dialog"),
      page.evaluate(() => void setTimeout(() => location.reload())),
    ]);
    assert.equal(dialog.type(), "beforeunload");
    await dialog.dismiss();
    await page.evaluate(() => {
      window.full = false;
      indexedDB.open = () => {
        throw new DOMException("", "SecurityError");
      };
    });
    await screen.run(insert(6));
    await shows(page.getByRole("alert"), "storage is blocked");
    await page.evaluate(() => delete indexedDB.open);
    await screen.run(insert(7));
    await page.getByText("Not saved").waitFor({ state: "detached" });
    await reload(page);
    assert.deepEqual(await stored(screen), ["1", "2", "4", "5", "6", "7"]);
  });
});

test("scenarios and links", async (t) => {
  const screen = await open(t, "#/sandbox", { instruments: true });
  const { page, cluster, narration } = screen;
  await screen.run(`${table} ${insert(1, "mine")}`);

  await t.test("the version 1 link opens with the same answers, beside the visitor's own work", async () => {
    await page.goto(`${address}#/shared/${fixture("scenario-v1.link").trim()}`);
    await atStep(page, "12 / 13");
    await shows(narration, "Event 2 of");
    await button(page, "Redo").click();
    await shows(screen.result, /Zoë.*imported/);
    assert.equal(await page.locator(".notice").count(), 0);
    await screen.run(insert(9));
    await page.getByRole("link", { name: "Sandbox" }).click();
    await shows(cluster, "mine");
    assert.deepEqual(await stored(screen), ["1"]);
  });

  await t.test("a link leads to the exact step and event", async () => {
    await button(page, "Undo").click();
    await atStep(page, "4 / 5");
    await button(page, "Previous event").click();
    await shows(narration, /^Event/);
    const before = await narration.textContent();
    await button(page, "Share").click();
    const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
    await page.keyboard.press("Escape");
    await page.goto(link.slice(0, -5));
    await shows(page.getByRole("alert"), "This link is damaged");
    await page.goto(link);
    await atStep(page, "4 / 5");
    assert.equal(await page.getByRole("alert").count(), 0);
    await shows(narration, before);
  });

  await t.test("the version 1 file opens with the same answers, and downloads from its reset", async () => {
    await openScenario(page, fixture("scenario-v1.ringside.json"));
    await atStep(page, "12 / 13");
    await button(page, "Redo").click();
    await shows(screen.result, /Zoë.*imported/);
    assert.doesNotMatch(await page.locator(".notices").innerText(), /differently/);
    const contents = ({ steps, files, data }) => [steps.map(({ after, continues, ...rest }) => rest), files, data];
    const again = JSON.parse(await downloaded(page, "Download scenario"));
    const old = JSON.parse(fixture("scenario-v1.ringside.json"));
    assert.deepEqual(contents(again), contents({ ...old, steps: old.steps.slice(1) }));
    assert.equal(again.steps[9].after, 8);
  });

  await t.test("the export is CQL, with everything else as comments", async () => {
    assert.equal(String(await downloaded(page, "Export CQL")), fixture("scenario-v1.cql"));
    await button(page, "Go back to it").click();
    await shows(cluster, "mine");
  });

  await t.test("a changed answer is pointed out, changed wording is not, and a newer file is refused", async () => {
    const scenario = JSON.parse(fixture("scenario-v1.ringside.json"));
    const [createKeyspace, copyTo, copyFrom] = [2, 6, 8].map((i) => scenario.steps[i]);
    createKeyspace.answer = "00000000";
    copyTo.answer = "00000000";
    copyFrom.failed = true;
    await openScenario(page, JSON.stringify(scenario));
    await notice(page, "answers steps 3 and 9 differently");
    await openScenario(page, JSON.stringify({ ...scenario, version: 3 }));
    await shows(page.getByRole("alert"), "made by a newer Ringside");
    await atStep(page, "12 / 13");
  });

  await t.test("a version 1 file that refilled a wiped node with plain repair opens with its rows", async () => {
    const setUp = `sim reset nodes=3
      CREATE KEYSPACE old WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
      CREATE TABLE old.t (k text PRIMARY KEY); INSERT INTO old.t (k) VALUES ('restored');`;
    const scripts = [setUp, "nodetool repair", "sim wipe n1", "nodetool repair"];
    const steps = [...scripts, "SELECT * FROM old.t WHERE k = 'restored';"].map((script) => ({ script }));
    await openScenario(page, JSON.stringify({ format: "ringside-scenario", version: 1, steps }));
    await shows(screen.result.locator("tbody"), "restored");
  });

  await t.test("a history too long for a link is offered as a file", async () => {
    await screen.run(insert(2, randomBytes(8000).toString("hex")));
    await button(page, "Share").click();
    await shows(page.getByRole("region", { name: "Share and save" }), "too long for a link");
  });
});
