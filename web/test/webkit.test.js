// WebKit is the engine of Safari and of every browser on iOS. This test drives it through the WebDriver protocol.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { startServer } from "../../tools/site-server.js";

const waitMs = Number(process.env.WAIT_MS ?? 60_000);

/** Repeats an attempt until it does not throw. */
async function eventually(attempt) {
  for (const deadline = Date.now() + waitMs; ; await setTimeout(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Opens a window, and gives the function that sends it a command. */
async function openWebKit(t) {
  const port = await freePort();
  // In a group of its own, so that the display and the browser end with it.
  const driver = spawn("xvfb-run", ["--auto-servernum", process.env.WEBKIT, `--port=${port}`], {
    detached: true,
    stdio: "ignore",
  });
  t.after(() => process.kill(-driver.pid));
  async function post(path, body = {}) {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, `${path}: ${value?.error} ${value?.message}`);
    return value;
  }
  const { sessionId } = await eventually(() => post("session", { capabilities: {} }));
  return (command, body) => post(`session/${sessionId}/${command}`, body);
}

const skip = !process.env.WEBKIT && "`make test-web` sets WEBKIT, if WebKitWebDriver is installed";

test("WebKit runs lesson 1 and typed commands, and keeps the work through a reload", { skip }, async (t) => {
  const server = await startServer("dist/ringside", ["serve", "--addr", "127.0.0.1:0", "--dir", "dist/site"]);
  t.after(() => server.stop());
  const send = await openWebKit(t);
  const evaluate = (code, ...args) => send("execute/sync", { script: `return (${code})(...arguments)`, args });
  const textOf = (selector) => evaluate((at) => document.querySelector(at)?.textContent ?? "", selector);
  const shows = (selector, pattern) => eventually(async () => assert.match(await textOf(selector), pattern));
  const act = (selector, action, body) =>
    eventually(async () => {
      const [element] = Object.values(await send("element", { using: "css selector", value: selector }));
      await send(`element/${element}/${action}`, body);
    });
  const click = (selector) => act(selector, "click");

  await send("window/rect", { width: 1280, height: 800 });
  await send("url", { url: server.address });
  await evaluate(() => {
    window.problems = [];
    addEventListener("error", ({ message }) => window.problems.push(message));
    addEventListener("unhandledrejection", ({ reason }) => window.problems.push(String(reason)));
  });
  await click(".onward");
  await shows(".onward", /Next/);
  await shows(".cluster [aria-label='Node n4']", /24\.7/);
  // WebKit drops an underline whose colour or thickness is in the same declaration.
  assert.equal(
    await evaluate(() => getComputedStyle(document.querySelector(".names")).textDecorationLine),
    "underline",
  );

  // The first button is Skip while a command plays, and otherwise the main one.
  const pressUntil = (isThere) =>
    eventually(async () => {
      if (await evaluate(isThere)) return;
      await evaluate(() => document.querySelector(".lesson > footer button").click());
      assert.fail(await textOf(".lesson h2"));
    });
  // At a goal, the main button is plain. The checker draws the goal, in a second worker.
  await pressUntil(() => !document.querySelector(".onward.primary"));
  await shows(".lesson", /Make it look like this.*evt-0/);
  await pressUntil(() => document.querySelector(".onward").textContent === "Finish");

  await click("a[href='#/sandbox']");
  await shows(".first-steps", /The cluster is empty/);
  for (const [command, shown] of [
    ["CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};", /KEYSPACE/],
    ["CREATE TABLE ks.t (k int PRIMARY KEY, v text); INSERT INTO ks.t (k, v) VALUES (1, 'heron');", /heron/],
  ]) {
    await act(".console [role=textbox]", "value", { text: command });
    await click(".console [type=submit]");
    await shows(".transcript", shown);
  }
  assert.deepEqual(await evaluate(() => window.problems), []);

  await send("refresh");
  await shows(".cluster", /heron/);
  await send("url", { url: `${server.address}#/lesson` });
  await shows(".lesson-place", /step (\d+) of \1/);
});
