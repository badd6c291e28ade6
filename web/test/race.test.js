// A race on the stage, and choices about its messages.
import assert from "node:assert/strict";
import { test } from "node:test";
import { keyspace, open, shows } from "./browser.js";

/** The replicas of the key 'sam' are n1, n2 and n4, so every message of the coordinator n3 crosses the network. */
const table = `sim reset\n${keyspace} CREATE TABLE t (name text PRIMARY KEY, owner text);
  sim coordinator n3\nCONSISTENCY QUORUM`;
const insert = (owner, ending = "") => `INSERT INTO t (name, owner) VALUES ('sam', '${owner}')${ending};`;
const claim = (owner) => `sim client ${owner}\n${insert(owner, " IF NOT EXISTS")}`;

async function openTable(t, options) {
  const screen = await open(t, "#/sandbox", options);
  await screen.run(table, { quiet: true });
  const button = (name) => screen.cluster.getByRole("button", { name, exact: true });
  return Object.assign(screen, {
    button,
    client: (name) => screen.cluster.getByRole("group", { name: `Client ${name}` }),
    slider: screen.cluster.getByRole("slider", { name: "Moment of the race" }),
    async choose(message, action, command) {
      await button(message).press("Enter");
      await button(action).press("Enter");
      await shows(screen.history.getByRole("listitem").first(), command);
    },
  });
}

/** Moves the slider on until the first prepare has arrived, and returns the sentence of that moment. */
async function firstPrepare({ page, slider, narration }) {
  const input = await slider.elementHandle();
  while (!(await narration.textContent()).startsWith("Prepare")) {
    const before = await slider.inputValue();
    await slider.press("ArrowRight");
    await page.waitForFunction(([input, before]) => input.value !== before, [input, before]);
  }
  return narration.textContent();
}

test("a choice changes who wins, and is part of the race's one step", async (t) => {
  const screen = await openTable(t);
  const { client, slider, result, cluster } = screen;
  await screen.type(`sim race\n${claim("alice")}\nsim client bob\nsim wait 2ms\n${claim("bob")}\nsim end`);
  await shows(client("bob"), "not applied: name = sam, owner = alice");
  await shows(result.getByRole("row", { name: /^alice/ }), /applied[\d.]+ ms/);

  await slider.press("Home");
  await shows(client("alice"), "Paxos step 1 of 4");
  await shows(client("bob"), "not sent yet");
  await shows(screen.narration, /^alice starts first, and bob starts (1\.9|2)[\d.]* ms later\.$/);
  await shows(cluster.locator(".race-left-out"), /^A client's box also represents its coordinator\.$/);
  assert.equal(await cluster.locator(".partition-card").count(), 0);
  await screen.choose("prepare from alice to n1", "Drop", "sim drop n1 prepare client=alice at=");
  await screen.choose("prepare from alice to n2", "Hold", "sim hold n2 prepare client=alice at=");
  await screen.button("Held prepare from alice to n2").waitFor();
  await slider.press("Home");
  await shows(screen.button("prepare from alice to n2 will be held"), "will be held");
  await screen.button("prepare from alice to n4").waitFor();
  assert.match(await firstPrepare(screen), /asks n1, n2 and n4 for a promise/);
  await slider.press("End");
  await shows(client("alice"), "WriteTimeout");
  await shows(screen.node("n1"), "bob");

  await screen.page.reload();
  await shows(client("alice"), "WriteTimeout");
  await screen.page.getByRole("button", { name: "Undo", exact: true }).click();
  await shows(screen.node("n1"), "empty");
  assert.equal(await screen.history.getByRole("listitem").count(), 1);
});

const raceOf = (names) => `sim race\n${names.map(claim).join("\n")}\nsim end`;
const crowd = (size) => raceOf(Array.from({ length: size }, (_, i) => `c${i}`));

test("two rivals: the sentence names all who are asked, and the sequence names each round", async (t) => {
  const screen = await openTable(t);
  const { slider, narration, result } = screen;
  await screen.run(raceOf(["alice", "bob"]));
  await shows(narration, /ms: 1 write was applied and 1 write was not applied\.$/);
  const took = (await screen.client("alice").textContent()).match(/after ([\d.]+ ms)/)[1];
  await screen.fromMenu("Result menu", "Sequence");
  await result.getByRole("button", { name: `alice took ${took}` }).waitFor();
  const boxes = await result.locator(".answered button").evaluateAll((buttons) => {
    const own = buttons.filter(({ offsetTop }) => offsetTop === buttons[0].offsetTop);
    return own.map((button) => ({ name: button.textContent, ...button.getBoundingClientRect().toJSON() }));
  });
  assert.deepEqual(
    boxes.map(({ name }) => name),
    ["prepare", "read", "propose", "commit", `alice took ${took}`],
  );
  assert.ok(boxes.slice(1).every(({ left }, i) => left >= boxes[i].right));

  await slider.press("Home");
  await shows(narration, "alice and bob start together.");
  assert.match(await firstPrepare(screen), /asks n1, n2 and n4 for a promise/);
});

test("a crowd's answers are counted, its winner is drawn, and a full recording is not called empty", async (t) => {
  const screen = await openTable(t);
  const { result, narration } = screen;
  await screen.run(crowd(30));
  await shows(narration, "1 write was applied, 28 writes were not applied and 1 write has an unknown result.");
  await shows(screen.cluster.locator(".client-box .good"), /^applied$/);

  // What the coordinator n1 sends to itself is recorded first, and has no arrow.
  await screen.run("TRUNCATE t;\nsim coordinator n1");
  await screen.run(crowd(997));
  await shows(narration, /\d+ writes timed out\. A write that timed out may still take effect\./);
  const times = result.locator(".race-results td:last-child");
  await shows(times, /1,\d{3}\.\d ms/);
  assert.ok(await times.evaluateAll((cells) => cells.every((cell) => cell.scrollWidth <= cell.clientWidth)));
  await screen.fromMenu("Result menu", "Sequence");
  await shows(result, "Only the first 1,000 steps were recorded. No message between nodes is among them.");
});

test("a lone write can be held, and stays in sight until it is delivered", async (t) => {
  const screen = await openTable(t);
  await screen.run(insert("ada"));
  await screen.button("Messages").click();
  await screen.choose("write from main to n1", "Hold", "sim hold n1 write client=main at=");
  await screen.run("SELECT * FROM t WHERE name = 'kim';");
  await shows(screen.node("n1"), "empty");
  await screen.choose("Held write from main to n1", "Deliver", "sim deliver n1 write client=main");
  await shows(screen.node("n1"), "ada");
  assert.equal(await screen.cluster.locator(".flight").count(), 0);
});

test("in motion, a row appears only after its write, and the race waits for held messages", async (t) => {
  const screen = await openTable(t, { reducedMotion: "no-preference" });
  await screen.run("CONSISTENCY ALL", { quiet: true });
  await screen.page.evaluate(() => {
    window.early = false;
    new MutationObserver(() => {
      const isOnItsWay = document.querySelector('.flight [data-is~="write"][data-is~="n1"]');
      window.early ||= Boolean(isOnItsWay && document.querySelector('.node-box[data-is~="n1"] .row'));
    }).observe(document.body, { childList: true, subtree: true });
  });
  await screen.run(insert("ada"));
  await screen.button("Messages").click();
  await screen.choose("write from main to n1", "Hold", "sim hold n1 write");
  await shows(screen.narration, "main is waiting");
  await shows(screen.node("n2"), "ada");
  await screen.choose("Held write from main to n1", "Deliver", "sim deliver n1 write client=main at=");
  await shows(screen.client("main"), "written");
  await shows(screen.node("n1"), "ada");
  assert.equal(await screen.page.evaluate(() => window.early), false);
});

test("a statement is seen to wait for a slow replica at ALL, and not at ONE", async (t) => {
  const screen = await openTable(t, { reducedMotion: "no-preference" });
  await screen.run("sim slow n4 50ms\nCONSISTENCY ONE", { quiet: true });
  await screen.run(insert("ada"));
  await shows(screen.narration, /answered the client after .* without waiting for .*n4/);
  await screen.button("ack from n4 to main").waitFor();
  await screen.run("CONSISTENCY ALL", { quiet: true });
  await screen.run(insert("bo"));
  await shows(screen.narration, "n3 waits 50 ms for n4.");
});
