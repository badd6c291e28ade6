// Time travel, and commands that are long, cancelled or cut off.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open, roomy, shows } from "./browser.js";
import { atStep, button, insert, notice, reload, stored, table } from "./notes.js";

test("time travel", async (t) => {
  const screen = await open(t, "#/sandbox", roomy);
  const { page, partition, cluster, narration } = screen;
  const list = page.getByRole("region", { name: "Timeline" });
  await screen.run(`${table}\n${insert(1, "first")} ${insert(2, "second")}`);

  await t.test("undo and redo go a command at a time, by button, key and scrubber", async () => {
    await button(page, "Undo").click();
    await atStep(page, "4 / 5");
    for (const view of [cluster, partition]) assert.doesNotMatch(await view.innerText(), /second/);
    await page.keyboard.press("Control+Shift+Z");
    await shows(cluster, "second");
    await page.getByRole("slider", { name: "Step" }).press("Home");
    await shows(page.locator(".stage"), "The cluster is empty");
    await page.getByRole("slider", { name: "Step" }).press("End");
    await shows(cluster, "second");
  });

  await t.test("the sentence and the pictures follow the event cursor", async () => {
    const [{ events }] = await screen.run(insert(3, "third"));
    const asked = cluster.locator(".node-box.asked");
    assert.equal(await asked.count(), 3);
    for (let shown = events.length - 1; shown > 0; shown--) {
      await button(page, "Previous event").press("Enter");
      await shows(narration, `Event ${shown} of ${events.length}${events[shown - 1].text}`);
    }
    assert.equal(await asked.count(), 0);
    await screen.box("Memtable").filter({ hasText: "second", hasNotText: "third" }).waitFor();
    for (const view of [cluster, partition]) assert.doesNotMatch(await view.innerText(), /third/);
    await button(page, "Previous event").click();
    await atStep(page, "5 / 6");
    await button(page, "Next event").click();
    await shows(narration, `Event 1 of ${events.length}`);

    await page.getByLabel("Speed").selectOption("4");
    await button(page, "Play").click();
    await shows(narration, /^Event ([3-9]|\d\d) of/);
    await button(page, "Pause").click();
    assert.match(await narration.innerText(), /^Event/);
    await button(page, "Play").click();
    await shows(narration, events.at(-1).text);
    await button(page, "Play").waitFor();
    await shows(screen.box("Memtable"), "third");
    assert.equal(await asked.count(), 3);
  });

  await t.test("a command from an earlier step keeps the old future as a branch", async () => {
    await button(page, "History").click();
    await list.getByRole("button", { name: /first/ }).click();
    await atStep(page, "4 / 6");
    assert.deepEqual(await stored(screen), ["1"]);
    await shows(page.locator(".notice"), "undone (2 steps) is kept");
    await list.getByRole("button", { name: /2 steps after step 4.*third/ }).click();
    await atStep(page, "6 / 6");
    assert.deepEqual(await stored(screen), ["1", "2", "3"]);
  });

  await t.test("a lesson puts its own cluster back, and keeps the student's commands", async () => {
    await page.goto(page.url().replace("sandbox", "lesson"));
    await screen.lesson.waitFor();
    await screen.run("sim stop n2");
    await shows(cluster, "down");
    await screen.goToStep(2);
    await shows(screen.lesson, "were undone");
    assert.doesNotMatch(await cluster.innerText(), /down/);
    await button(page, "History").click();
    await list.getByRole("button", { name: /sim stop n2/ }).click();
    await shows(cluster, "down");
  });
});

test("long commands and lost workers", async (t) => {
  const screen = await open(t, "#/sandbox", { instruments: true });
  const { page } = screen;
  await screen.run(`${table} ${insert(1)}`);

  await t.test("cancelling restores the state from before the script, even inside one long command", async () => {
    await screen.type(`${insert(2)}\nsim generate notes rows=2000000`);
    await page.waitForFunction(() => document.querySelector("[aria-label='Script progress']")?.value > 0);
    await button(page, "Cancel").click();
    await shows(screen.result, "The script was cancelled");
    await shows(screen.editor, "sim generate");
    assert.equal(await screen.result.locator(".position").textContent(), "");
    assert.equal(await screen.editor.locator(".fault").count(), 0);
    await atStep(page, "4 / 4");
    const [{ rows }] = await screen.run("SELECT author, at FROM notes;");
    assert.deepEqual(rows, [["ada", "1"]]);
  });

  await t.test("a large result arrives whole, in pieces that the page takes one at a time", async () => {
    const seen = await page.evaluate(async () => {
      const columns = Array.from({ length: 100 }, (_, i) => `at AS c${i}`).join();
      const inserts = Array.from({ length: 450 }, (_, at) => `INSERT INTO notes (author, at) VALUES ('bo', ${at});`);
      const results = await window.ringside.run(
        `${inserts.join("")} SELECT ${columns} FROM notes WHERE author = 'bo';`,
      );
      return [results.length, results.at(-1).rows.length, results.at(-1).rows.every((row, at) => row[99] === `${at}`)];
    });
    assert.deepEqual(seen, [451, 450, true]);
    await button(page, "Undo").click();
    await atStep(page, "5 / 6");
  });

  await t.test("an engine that dies under a command is rebuilt without it", async () => {
    await page.workers()[0].evaluate(() => {
      const real = self.ringsideCall;
      self.ringsideCall = (request, script) => {
        if (script.length) throw new RangeError("out of memory");
        return real(request, script);
      };
    });
    const [{ error }] = await screen.run(insert(3));
    assert.match(`${error.class} ${error.message}`, /^Internal.*out of memory/);
    await notice(page, "started again");
    const [report] = await Promise.all([
      page.waitForEvent("download"),
      button(page, "Download the script for a bug report").click(),
    ]);
    const script = readFileSync(await report.path(), "utf8");
    assert.ok(script.includes("CREATE TABLE") && script.endsWith(insert(3)), script);
    assert.deepEqual(await stored(screen), ["1"]);
  });

  await t.test("a worker that ends in silence is replaced, and the command still runs", async () => {
    await page.clock.install();
    const worker = page.workers().at(-1);
    await Promise.all([worker.waitForEvent("close"), worker.evaluate(() => void setTimeout(close))]);
    const running = screen.run(insert(4));
    await page.clock.runFor(6000);
    assert.equal((await running)[0].ok, true);
    assert.deepEqual(await stored(screen), ["1", "4"]);
  });
});

test("Redo appears beside Undo while there is something to redo", async (t) => {
  const screen = await open(t, "#/sandbox");
  const { page } = screen;
  await screen.run(`${table} ${insert(1)}`);
  assert.equal(await button(page, "Redo").count(), 0);
  const place = await button(page, "Undo").boundingBox();
  await button(page, "Undo").click();
  await button(page, "Redo").click();
  assert.deepEqual(await button(page, "Undo").boundingBox(), place);
  assert.deepEqual(await stored(screen), ["1"]);
  await screen.editor.focus();
  assert.equal(await button(page, "Redo").count(), 0);
});

test("a reload that takes long says that it runs the earlier commands", async (t) => {
  const screen = await open(t, "#/sandbox");
  const { page } = screen;
  await screen.run(`${table} sim generate notes rows=150000`, { quiet: true });
  await page.addInitScript(() => {
    window.shares = new Set();
    new MutationObserver(() => {
      const label = document.querySelector(".starting");
      if (label?.textContent.includes("earlier commands")) window.shares.add(label.control.value);
    }).observe(document, { subtree: true, childList: true, attributes: true });
  });
  await reload(page);
  const shares = await page.evaluate(() => [...window.shares]);
  assert.ok(
    shares.some((share) => share > 0 && share < 1),
    String(shares),
  );
});
