import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { keyspace, open, shows } from "./browser.js";

const times = (n, line) => Array.from({ length: n }, (_, i) => line(i));
const table = `sim reset nodes=3\n${keyspace} CREATE TABLE t (p int, c int, v int, PRIMARY KEY (p, c));`;
const insert = (c, v) => `INSERT INTO t (p, c, v) VALUES (1, ${c}, ${v});`;
const missedByN2 = (script) => `\nnodetool disablehandoff\nsim stop n2\n${script}\nsim start n2\n`;

async function openPartition(t, script, options) {
  const screen = await open(t, "#/sandbox", options);
  await screen.run(script, { quiet: true });
  await screen.page.getByRole("button", { name: "Partition", exact: true }).click();
  const { partition } = screen;
  await partition.locator(".node-box").first().waitFor();
  return Object.assign(screen, {
    on: (nodes) => partition.getByRole("group", { name: `On ${nodes}`, exact: true }),
    button: (name) => partition.getByRole("button", { name, exact: true }),
    answer: partition.getByRole("group", { name: "A read of all replicas" }),
  });
}

const linesOf = (box) => box.locator(".close-line").allTextContents();
const keysIn = async (box) => (await box.locator(".clustering-value").allTextContents()).map(Number);

/** The boxes, rows and cells that reach past what should hold them. */
const spilled = (partition) =>
  partition.evaluate((panel) =>
    [
      [".node-box, .bigtable-row", ".close-area"],
      [".close-box", ".close-line, .bigtable-row"],
    ].flatMap(([parts, holder]) =>
      [...panel.querySelectorAll(parts)]
        .filter((part) => {
          const [own, outer] = [part, part.closest(holder)].map((one) => one.getBoundingClientRect());
          return own.bottom > outer.bottom + 1.5 || own.right > outer.right + 1.5 || own.left < outer.left - 1.5;
        })
        .map((part) => part.textContent.slice(0, 40)),
    ),
  );

test("replicas keep their rows level, and a read of all of them is drawn while they disagree", async (t) => {
  const script = table + insert(1, 10) + insert(3, 30) + missedByN2(insert(2, 20) + insert(3, 31));
  const screen = await openPartition(t, script);
  const { page, partition, on, answer, button } = screen;
  await shows(partition, "Replicas disagree: n2 is out of date");
  assert.deepEqual(await linesOf(on("n2")), ["110", "missing", "330≠"]);
  assert.deepEqual(await linesOf(answer), ["110", "220", "331"]);
  const tops = (box) =>
    box.locator(".close-line").evaluateAll((all) => all.map((one) => one.getBoundingClientRect().y));
  assert.deepEqual(await tops(on("n2")), await tops(on("n1")));

  await on("n2").getByRole("button", { name: "row 3" }).focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await shows(partition, "v at 3. A read of all replicas gives 31");
  await shows(partition.getByRole("row").last(), /^30.*a newer write wins.*n2/);
  assert.match(await page.locator(":focus").getAttribute("aria-label"), /^v at 3/);
  await page.evaluate(axe.source);
  const violations = await partition.evaluate(async (panel) => (await window.axe.run(panel)).violations);
  assert.deepEqual(
    violations.map(({ id }) => id),
    [],
  );

  await screen.press("Delete row", "DELETE FROM ks.t WHERE p = 1 AND c = 3;");
  await screen.run("CONSISTENCY ALL\nSELECT * FROM t WHERE p = 1;");
  await shows(partition, "The query read 2 rows");
  assert.equal(await answer.count(), 0);

  await screen.run(
    `CONSISTENCY ONE
INSERT INTO t (p, c, v) VALUES (77, 5, 50);
SELECT * FROM t WHERE p = 1 AND v = 20 ALLOW FILTERING;`,
  );
  await shows(partition.locator('[data-fate="filtered"]'), "110");
  await button("Find a partition").click();
  await partition.getByRole("list", { name: "Partitions" }).getByRole("button", { name: /^77/ }).click();
  await shows(partition.locator(".close-line"), "550");
});

test("with little room, replicas that disagree keep their boxes, and the read of all of them goes", async (t) => {
  const screen = await open(t, "#/sandbox", { instruments: true, viewport: { width: 1366, height: 650 } });
  const { partition } = screen;
  await screen.press("Sensors", "sim reset");
  await screen.run("sim stop n3\nDELETE FROM samples WHERE device = 'd7' AND at = 200;");
  await shows(partition.locator(".node-box"), "row tombstone");
  const boxes = await partition.locator(".node-box").evaluateAll((all) => all.map((box) => box.ariaLabel));
  assert.deepEqual(boxes, ["On n4 and n1", "On n3"]);
  assert.deepEqual(await spilled(partition), []);
});

test("a row is not in a replica until its write has arrived there", async (t) => {
  const screen = await openPartition(t, table + insert(1, 10) + insert(3, 30), { reducedMotion: "no-preference" });
  const { partition } = screen;
  await partition.evaluate((panel) => {
    window.moments = new Set();
    const number = (selector) => panel.querySelectorAll(selector).length;
    const note = () => window.moments.add(`${number(".close-arrival .row")} sent, ${number(".close-line")} stored`);
    new MutationObserver(note).observe(panel, { subtree: true, childList: true });
    note();
  });
  await screen.run(insert(2, 20));
  await shows(screen.on("n2"), "110220330");
  const moments = await screen.page.evaluate(() => [...window.moments]);
  assert.deepEqual(moments, ["0 sent, 6 stored", "3 sent, 6 stored", "0 sent, 9 stored"]);
});

test("paging reaches every row of a wide partition, and the picture says what it leaves out", async (t) => {
  const screen = await openPartition(t, `${table} UPDATE t SET v = 0 WHERE p = 1 AND c IN (${times(70, (i) => i)});`);
  const { partition, button } = screen;
  const box = partition.locator(".node-box").first();
  for (const name of ["Later rows", "Earlier rows"]) {
    const seen = new Set(await keysIn(box));
    while ((await button(name).getAttribute("aria-disabled")) === "false") {
      await button(name).click();
      // A command waits for the page that was asked for, and an empty one changes nothing.
      await screen.run("");
      for (const key of await keysIn(box)) seen.add(key);
    }
    assert.equal(seen.size, 70, name);
  }
  await screen.run(`sim stop n2\n${insert(60, 1)}\nSELECT * FROM t WHERE p = 1 AND c = 1;`);
  await shows(partition, "Replicas disagree");
  await button("First difference").click();
  await shows(partition.locator(".close-line.stale"), "600≠");
  await screen.run(times(25, (i) => `DELETE FROM t WHERE p = 2 AND c > ${i}0 AND c < ${i}5;`).join("\n"));
  await shows(partition, "5 more range tombstones not shown");
});

test("every kind of cell is drawn, and nothing spills at any size", async (t) => {
  const script = `sim reset nodes=3\n${keyspace} CREATE TYPE spot (x int, y int);
CREATE TABLE t (p int, c int, s text static, m map<text, int>, u spot, v text, PRIMARY KEY (p, c));
INSERT INTO t (p, c, s, m, u) VALUES (1, 1, 'shop', {'a': 1, 'b': 2}, {x: 3, y: 4});
INSERT INTO t (p, c) VALUES (1, 2); UPDATE t USING TTL 90 SET v = 'brief' WHERE p = 1 AND c = 3;
DELETE FROM t WHERE p = 1 AND c > 5;`;
  const screen = await openPartition(t, script);
  const { page, partition } = screen;
  for (const text of ["s: shop", "'b': 2", "y: 4", "row marker", /briefTTL 1m/, "range tombstone: > 5grace 10d"]) {
    await shows(partition.locator(".node-box").filter({ hasText: "3 replicas agree" }), text);
  }
  const columns = times(30, (i) => `v${i}`);
  const elements = times(30, (i) => `'k${i}': ${i}`);
  const cases = [
    [`UPDATE t SET v = '${"long ".repeat(60)}', m = {${elements}} WHERE p = 1 AND c = 1;`, /\+\d+ more/],
    [`${missedByN2("UPDATE t SET v = 'new' WHERE p = 1 AND c = 1;")}`, "Replicas disagree"],
    ["CREATE TABLE n (p int PRIMARY KEY, n counter); UPDATE n SET n = n + 2 WHERE p = 1;", "2in 1 shard"],
    [
      `CREATE TABLE w (p int PRIMARY KEY, ${columns.map((name) => `${name} int`)}); INSERT INTO w (p, v0) VALUES (1, 1);`,
      /\d+ more columns not shown/,
    ],
  ];
  for (const [change, expected] of cases) {
    await screen.run(change);
    for (const [width, height] of [
      [900, 650],
      [390, 760],
      [1366, 650],
    ]) {
      await page.setViewportSize({ width, height });
      await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
      assert.deepEqual(await spilled(partition), [], `${change} at ${width}`);
    }
    await shows(partition, expected);
  }
  await screen.run("SELECT * FROM t WHERE p = 1;");
  await screen.fromMenu("Partition menu", "Bigtable");
  await shows(partition, /1:m:'k\d+'/);
  assert.deepEqual(await spilled(partition), []);
});

test("one gesture on a control issues one command", async (t) => {
  const screen = await open(t, "#/sandbox", { instruments: true });
  const { page, history } = screen;
  await screen.run(table + insert(1, 1));
  const steps = async () => {
    await screen.run("");
    return history.getByRole("listitem").count();
  };
  const before = await steps();
  for (const [name, delay] of [
    ["Add node", 0],
    ["Stop", 120],
    ["+1h", 120],
  ]) {
    await page.getByRole("button", { name, exact: true }).dblclick({ delay });
  }
  assert.equal(await steps(), before + 3);

  await page.getByRole("combobox", { name: "Consistency" }).focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  assert.equal(await steps(), before + 3);
  await page.keyboard.press("Enter");
  await shows(history, "CONSISTENCY QUORUM");
  await page.getByRole("combobox", { name: "Consistency" }).selectOption("ALL");
  assert.equal(await steps(), before + 5);
});

test("after a scan, a replica tells only what it read of this partition", async (t) => {
  const screen = await open(t, "#/sandbox");
  const rows = ["ana", "bo", "chen", "dara"].map((member) => `INSERT INTO loans (k, c, v) VALUES ('${member}', 1, 1);`);
  await screen.run(`${keyspace} CREATE TABLE loans (k text, c int, v int, PRIMARY KEY (k, c)); ${rows.join("")}
    INSERT INTO loans (k, c, v) VALUES ('ana', 2, 2); SELECT * FROM loans WHERE v = 1 ALLOW FILTERING;`);
  await screen.cluster.getByRole("button", { name: "Open the partition ana" }).first().click();
  await shows(screen.partition, "read 2, discarded 1");
  const parts = await screen.partition.locator(".node-part").allTextContents();
  assert.deepEqual(parts.sort(), ["asked", "asked", "read 2, discarded 1"]);
});
