// The Cluster picture, and the rule that no view shows what has not happened yet.
import assert from "node:assert/strict";
import { test } from "node:test";
import { keyspace, open, shows } from "./browser.js";
import { button } from "./notes.js";
import { findFaults } from "./sight.js";
import { still, watchForStillness } from "./stops.js";

const prepare = (context) => context.addInitScript(watchForStillness);
const viewport = { width: 1366, height: 650 };
const schema = `${keyspace} CREATE TABLE samples (device text, at int, temp int, PRIMARY KEY (device, at))
  WITH CLUSTERING ORDER BY (at DESC);`;
const write = (device, at, temp = 20) => `INSERT INTO samples (device, at, temp) VALUES ('${device}', ${at}, ${temp});`;

/** What is drawn inside what: for each node, each partition's key and then its rows' clustering values. */
const nesting = (cluster) =>
  cluster.locator(".node-box").evaluateAll((boxes) => {
    const texts = (root, selector) => [...root.querySelectorAll(selector)].map((part) => part.textContent);
    const cardsOf = (box) => [...box.querySelectorAll(".partition-card")];
    return boxes.map((box) => ({
      node: texts(box, ".node-pill")[0],
      cards: cardsOf(box).map((card) => texts(card, ".card-key, .clustering-value").join(" ")),
    }));
  });

test("the cluster at rest", async (t) => {
  const screen = await open(t, "#/sandbox", { prepare, viewport });
  const { page, cluster } = screen;
  /** Runs a script that must succeed, checks that the picture fits, and gives the last result. */
  async function run(script, options) {
    const results = await screen.run(script, options);
    assert.deepEqual(
      results.flatMap(({ error }) => error ?? []),
      [],
    );
    await still(page);
    assert.deepEqual(await page.evaluate(findFaults, { pictureOnly: true }), []);
    return results.at(-1);
  }
  const holders = async (card) =>
    (await nesting(cluster))
      .filter(({ cards }) => cards.includes(card))
      .map(({ node }) => node)
      .sort();

  await t.test("rows are in order inside partitions, which are copies inside their replicas", async () => {
    const other = await run(schema + write("<b>d8</b>", 110));
    const { stats } = await run(write("d7", 300) + write("d7", 100) + write("d7", 200));
    assert.deepEqual(await holders("d7 300 200 100"), stats.nodes.toSorted());
    assert.deepEqual(await holders("<b>d8</b> 110"), other.stats.nodes.toSorted());
    const badges = await cluster.locator('.partition-card[data-is~="d7"] .card-title small').allTextContents();
    assert.deepEqual(badges.sort(), ["copy 1", "copy 2", "copy 3"]);
    assert.equal(await cluster.locator(".range.lit").count(), 3);
  });

  await t.test("a read marks its partition only on the replica that it asked", async () => {
    const { stats } = await run("SELECT * FROM samples WHERE device = 'd7';");
    const marked = cluster.locator(".node-box", { has: page.locator(".partition-card.chosen") });
    assert.deepEqual(await marked.locator(".node-pill").allTextContents(), stats.nodes);
  });

  await t.test("a replica that missed a write lacks its row", async () => {
    const [, stopped] = await holders("d7 300 200 100");
    await run(`sim stop ${stopped}\n${write("d7", 400)}`);
    assert.deepEqual(await holders("d7 300 200 100"), [stopped]);
    await shows(cluster, `1 hint for ${stopped}`);
  });

  await t.test("absent, deleted and expiring cells differ", async () => {
    await run(`sim reset\n${schema} INSERT INTO samples (device, at) VALUES ('d7', 3); ${write("d7", 2, null)}
      UPDATE samples USING TTL 60 SET temp = 1 WHERE device = 'd7' AND at = 1;`);
    const cells = cluster.locator(".partition-card").first().locator(".slot > .value");
    const kinds = await cells.evaluateAll((all) => all.map(({ classList }) => classList[1]));
    assert.deepEqual(kinds, ["absent", "tombstone", "expiring"]);
  });

  await t.test("the teaching router is a remainder, and no ring", async () => {
    const { stats } = await run(
      `sim reset nodes=4 partitioner=sha256-mod\n${schema.replace(": 3", ": 1")}${write("d7", 1)}`,
    );
    const [, token, remainder] = (await cluster.locator(".router").textContent()).match(/token (\d+).*remainder (\d)/);
    assert.equal(Number(token) % 4, Number(remainder));
    await shows(screen.node(stats.nodes[0]), new RegExp(`remainder ${remainder}.*d7`));
    assert.equal(await cluster.locator(".token-ring").count(), 0);
  });

  await t.test("two tables show one partition against four", async () => {
    const events = [1, 2, 3, 4].map((id) => `INSERT INTO events (id, device) VALUES (${id}, 'd7');`);
    await run(`CREATE TABLE events (id int PRIMARY KEY, device text); ${events.join("")}`);
    await cluster.getByRole("combobox", { name: "Second table" }).selectOption("ks.samples");
    await run("SELECT * FROM samples WHERE device = 'd7';");
    await run("SELECT * FROM events WHERE device = 'd7' ALLOW FILTERING;");
    const costs = await cluster.locator('.lane-head [data-is="cost"]').allTextContents();
    assert.deepEqual(costs, ["1 partition · 1 node", "4 partitions · 4 nodes"]);
    assert.equal(await cluster.locator('[data-is~="partition"]').count(), 5);
    await cluster.getByRole("combobox", { name: "Second table" }).selectOption("");
  });

  await t.test("what has no room is summarised, and the picture says what it leaves out", async () => {
    await run(
      `sim reset nodes=1\n${schema.replace(": 3", ": 1")}${Array.from({ length: 40 }, (_, at) => write("d7", at)).join("")}`,
      { quiet: true },
    );
    await shows(cluster.locator(".card-foot"), `${await cluster.locator(".row").count()} of 40 rows`);
    await run(Array.from({ length: 200 }, (_, i) => write(`e${i}`, 1)).join(""), { quiet: true });
    const drawn = await cluster.locator('[data-is~="partition"]').count();
    await shows(cluster.locator(".node-more"), `and ${201 - drawn} more partitions`);
  });

  await t.test("64 nodes are all in sight, with their totals", async () => {
    await run(`sim reset nodes=64 vnodes=16\n${schema}\nsim generate samples rows=2000 device=unique`, { quiet: true });
    const { stats } = await run(write("d7", 1));
    assert.equal(await cluster.locator(".node-box:has(.node-totals)").count(), 64);
    const asked = await cluster.locator(".node-box.asked .node-pill").allTextContents();
    assert.deepEqual(asked.sort(), stats.nodes.toSorted());
    assert.ok((await page.locator(".stage *").count()) < 4000);
  });
});

/** Runs in the page: from now on, notes each state of the sentence and of the views that show a text. */
function noteMoments(text) {
  window.moments = [];
  const shows = (part) => part.textContent.includes(text) && part.checkVisibility({ visibilityProperty: true });
  const shownIn = (selector) => [...document.querySelectorAll(selector)].filter(shows).length;
  window.watcher?.disconnect();
  window.watcher = new MutationObserver(() =>
    window.moments.push({
      sentence: document.querySelector(".narration").textContent,
      moving: Boolean(document.querySelector(".stage[aria-busy=true]")),
      copies: shownIn(".cluster .partition-card"),
      // A row that is still on its way to a node does not count.
      closer: shownIn(":is(.partition, .storage) .row:not(.close-arrival *)"),
      marked: document.querySelectorAll('.stage [data-fate="kept"]').length,
      answered: shownIn(".result td"),
    }),
  );
  window.watcher.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
}

test("cause comes before effect", async (t) => {
  const options = {
    prepare,
    viewport: { width: 1440, height: 900 },
    instruments: true,
    reducedMotion: "no-preference",
  };
  const screen = await open(t, "#/sandbox", options);
  const { page, cluster, narration, editor } = screen;
  await screen.run(schema + write("d7", 100) + write("d7", 300), { quiet: true });
  await still(page);
  const rested = () => page.locator(".stage[aria-busy=false]").waitFor({ state: "attached" });
  const events = (result) => result.events.map(({ text }) => text);

  /** Plays a command, and gives what was on the screen while the sentence told of an event before the first of a kind. */
  async function momentsBefore(kind, script, text) {
    await page.evaluate(noteMoments, text);
    const [result] = await screen.run(script);
    await shows(narration, result.events[0].text);
    await rested();
    const moments = await page.evaluate(() => window.moments);
    const from = moments.findIndex(({ moving }) => moving);
    const isCause = (event) => kind.test(event.kind);
    const causes = result.events.filter(isCause).map(({ text }) => text);
    const at = moments.findIndex(({ sentence }, i) => i >= from && causes.includes(sentence));
    const early = moments.slice(from, at);
    assert.ok(new Set(early.map(({ sentence }) => sentence).filter((told) => events(result).includes(told))).size >= 2);
    return { early, playing: moments.filter(({ moving }) => moving), last: moments.at(-1) };
  }

  await t.test("a row is in no view until its write has arrived", async () => {
    const { early, playing, last } = await momentsBefore(/^(append|apply)$/, write("d7", 200, 4242), "4242");
    assert.deepEqual(
      early.filter(({ copies, closer }) => copies + closer > 0),
      [],
    );
    assert.ok(playing.some(({ copies }) => copies > 0));
    assert.ok(last.copies === 3 && last.closer >= 2, JSON.stringify(last));
  });

  await t.test("rows are marked once they are read, and the answer comes last", async () => {
    const read = "SELECT temp + 1 FROM samples WHERE device = 'd7';";
    const { early, playing, last } = await momentsBefore(/^(read-memtable|merge)$/, read, "4243");
    assert.deepEqual(
      early.filter(({ marked }) => marked > 0),
      [],
    );
    assert.deepEqual(
      playing.filter(({ answered }) => answered > 0),
      [],
    );
    assert.ok(last.answered === 1 && last.marked >= 3, JSON.stringify(last));
  });

  await t.test("stepping back takes each copy away at its own event", async () => {
    const [result] = await screen.run(write("d7", 250, 5353));
    await button(page, "Skip").click();
    for (let shown = result.events.length - 1; shown > 0; shown--) {
      await button(page, "Previous event").click();
      await shows(narration, `Event ${shown} of ${result.events.length}${result.events[shown - 1].text}`);
      const applied = result.events.slice(0, shown).filter(({ kind }) => kind === "apply");
      const drawn = await cluster.locator(".node-box", { hasText: "5353" }).locator(".node-pill").allTextContents();
      assert.deepEqual(drawn.sort(), applied.map(({ node }) => node).sort(), `after event ${shown}`);
      if (applied.length === 0)
        assert.equal(await screen.partition.locator(".row:not(.close-arrival *)", { hasText: "5353" }).count(), 0);
      assert.doesNotMatch(await screen.result.innerText(), /Done/);
    }
    assert.equal(await screen.storage.getByText("5353").count(), 0);
  });

  await t.test("typing never waits for motion", async () => {
    await page.getByRole("combobox", { name: "Speed" }).selectOption("0.25");
    await screen.type(write("d7", 260));
    await shows(narration, /d7.*token/);
    await button(page, "Skip").waitFor();
    await editor.pressSequentially("CONSISTENCY QUORUM");
    assert.ok(await button(page, "Skip").isVisible(), "the write is still playing");
    await page.keyboard.press("Control+Enter");
    await screen.result.getByText("QUORUM").waitFor({ timeout: 3000 });
    assert.equal(await cluster.locator(".node-box", { hasText: "260" }).count(), 3);
  });
});

test("a read's sentence counts its tombstones, and an estimate has two digits", async (t) => {
  const screen = await open(t, "#/sandbox", { viewport });
  await screen.run(`${schema} sim generate samples rows=9000 device=values:a|b|c at=unique
    nodetool flush
    DELETE FROM samples WHERE device = 'd' AND at IN (1, 2, 3);
    SELECT * FROM samples WHERE device = 'd';`);
  await shows(screen.narration, /It read 0 rows and returned 0\. n\d also read 3 tombstones\.$/);
  const estimates = (await screen.cluster.innerText()).match(/≈[\d,]+/g);
  for (const estimate of estimates) assert.match(estimate, /^≈\d,\d00$/);
});
