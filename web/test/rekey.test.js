// Changing the key by hand: the gesture, what it does to the rows, and how it lives with undo and a reload.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { keyspace, open, shows } from "./browser.js";

const keyStep = "#/lesson/atlasmart/19";
const laptop = { viewport: { width: 1366, height: 650 } };

const strip = (page) => page.getByRole("group", { name: "Change the key" });
const zone = (page, name) => strip(page).getByRole("group", { name });
const chip = (page, name) => strip(page).getByRole("button", { name, exact: true });
const columnsIn = (page, name) => zone(page, name).locator("button[name]").allTextContents();

/** From the middle of a chip to the far end of a zone. */
async function wayOf(page, column, to) {
  const [a, b] = [await chip(page, column).boundingBox(), await zone(page, to).boundingBox()];
  return [
    { x: a.x + a.width / 2, y: a.y + a.height / 2 },
    { x: b.x + b.width - 4, y: b.y + b.height - 8 },
  ];
}

async function drag(page, column, to) {
  const [start, end] = await wayOf(page, column, to);
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 3 });
  await page.mouse.up();
}

async function choose(page, column, item) {
  await chip(page, column).click();
  await page.getByRole("button", { name: item }).click();
}

const timesOn = (screen, node) => screen.node(node).locator(".clustering-value").allTextContents();

test("lesson 1's key is changed by dragging: rows collide, come back, and outlast undo and a reload", async (t) => {
  const screen = await open(t, keyStep, laptop);
  const { page, cluster, narration } = screen;
  await shows(narration, "Cassandra cannot change a key");
  await shows(strip(page), "4 partitions on 4 nodes, only with ALLOW FILTERING");
  await drag(page, "event_id", "Other columns");
  await shows(narration, "A table needs a partition key");
  await zone(page, "Partition key").getByText("event_id").waitFor();

  for (const column of ["tenant_id", "device_id", "day"]) await drag(page, column, "Partition key");
  await drag(page, "event_id", "Other columns");
  await shows(cluster, "2 of 4 rows lost");
  await shows(screen.node("n4"), "overwrote 2");
  await shows(strip(page), /4 partitions on 4 nodes.*1 partition on 1 node/);
  await shows(screen.history, "CREATE TABLE atlasmart.events_by_tenant_id_device_id_day");

  await page.reload();
  await shows(cluster, "2 of 4 rows lost");
  await drag(page, "event_time", "Clustering columns");
  await shows(narration, "none is lost");
  assert.deepEqual(await timesOn(screen, "n4"), ["100", "200", "300", "110"]);
  await strip(page)
    .getByRole("button", { name: /Reverse the order/ })
    .click();
  await shows(screen.node("n4"), /300.*200.*100/);
  assert.doesNotMatch(await cluster.textContent(), /lost|overwrote/);

  await page.getByRole("button", { name: "Undo" }).click();
  await shows(screen.node("n4"), /100.*200.*300/);
  const [tables] = await screen.run("SELECT table_name FROM system_schema.tables WHERE keyspace_name = 'atlasmart';");
  assert.deepEqual(tables.rows.flat(), ["events", "events_by_tenant_id_device_id_day", "samples"]);
});

test("the sandbox's strip works by keyboard, gives its reasons, and passes axe", async (t) => {
  const { page, cluster, narration, result } = await open(t, "#/sandbox", laptop);
  await page.evaluate(
    (script) => window.ringside.run(script),
    `${keyspace} CREATE TABLE t (a int, b int, c int, tags set<text>, PRIMARY KEY (a, b));
    INSERT INTO t (a, b, c) VALUES (1, 1, 5); INSERT INTO t (a, b) VALUES (1, 2); SELECT b FROM t WHERE a = 1;`,
  );
  await page.getByRole("button", { name: "Change the key" }).click();
  await choose(page, "tags", "Move to the partition key");
  await shows(narration, "tags cannot be in a key, because it is not frozen");

  await chip(page, "c").press("ArrowLeft");
  await shows(narration, "1 row has no c");
  await shows(cluster, "1 of 2 rows lost");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await shows(strip(page), "only with ALLOW FILTERING");
  assert.deepEqual(await columnsIn(page, "Partition key"), ["a", "c"]);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run(".stage"));
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
  );

  for (const key of ["Enter", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await shows(narration, "This is t, with its own key.");
  await shows(result, "2 rows");
});

test("the rows travel to their new places, and those that collide are seen to be lost", async (t) => {
  const { page, cluster } = await open(t, keyStep, { ...laptop, reducedMotion: "no-preference" });
  await choose(page, "device_id", "Move to the partition key");
  await shows(page.locator(".narration"), "The new table holds the same 4 rows");
  // Each traveller is looked at as it is made, at the end of its flight, so no frame can be missed.
  await page.evaluate(() => {
    new MutationObserver(() => {
      const travellers = [...document.querySelectorAll(".key-traveller")];
      if (window.journeys || travellers.length === 0) return;
      window.journeys = travellers.map((traveller) => {
        const [flight, withItsNode] = traveller.getAnimations();
        flight.finish();
        withItsNode.finish();
        const { x, y, width, height } = traveller.getBoundingClientRect();
        return { text: traveller.textContent, at: [x + width / 2, y + height / 2] };
      });
    }).observe(document.body, { childList: true, subtree: true });
  });
  await choose(page, "event_id", "Move to the other columns");
  await shows(cluster, "2 of 4 rows lost");
  const journeys = await page.evaluate(() => window.journeys);
  assert.deepEqual(
    journeys.map(({ text }) => text.includes("overwritten")),
    [true, true, false, false],
  );
  assert.deepEqual(
    [journeys[0].at, journeys[1].at].flat().map(Math.round),
    [...journeys[2].at, ...journeys[2].at].map(Math.round),
  );
  assert.notDeepEqual(journeys[3].at, journeys[2].at);
  assert.equal(await page.locator(".key-traveller").count(), 0);
});

test("on a phone a finger drags a chip, and the rows stay in sight", async (t) => {
  const { page, cluster } = await open(t, keyStep, { viewport: { width: 390, height: 740 }, hasTouch: true });
  await shows(strip(page), "4 partitions");
  const touch = await page.context().newCDPSession(page);
  const [start, end] = await wayOf(page, "tenant_id", "Partition key");
  for (const [type, touchPoints] of [
    ["touchStart", [start]],
    ["touchMove", [end]],
    ["touchEnd", []],
  ]) {
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await shows(cluster, "events_by_event_id_tenant_id");
  for (const column of ["device_id", "day"]) await choose(page, column, "Move to the partition key");
  await choose(page, "event_id", "Move to the clustering columns");
  await shows(page.locator(".narration"), "in 2 partitions");
  await shows(cluster, /evt-0.*evt-1.*evt-2/);
});
