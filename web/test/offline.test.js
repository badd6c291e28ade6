import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { test } from "node:test";
import { open, shows } from "./browser.js";
import { button, insert, notice, reload, stored, table } from "./notes.js";

const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const first = new Map(
  readdirSync("dist/site", { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => [name, readFileSync(`dist/site/${name}`)]),
);

/** The same site with every script and the engine under a new hash, as after a change to them all. */
function nextRelease() {
  const rename = (text) =>
    text.replace(/-[A-Z0-9]([A-Z0-9]{7}\.(js|wasm))/g, "-0$1").replace(/id:"\w{8}"/g, 'id:"next"');
  const inline = /<script>(.*?)<\/script>/s.exec(first.get("index.html"))[1];
  const [permit, nextPermit] = [inline, rename(inline)].map((code) =>
    createHash("sha256").update(code).digest("base64"),
  );
  const rewrite = (name, body) => (/\.(js|html)$/.test(name) ? rename(String(body)).replace(permit, nextPermit) : body);
  return new Map([...first].map(([name, body]) => [rename(name), rewrite(name, body)]));
}

/** A careless host: a deep path, no type for the engine, and leave to cache the page for a day. */
async function host(t, current) {
  const server = createServer((request, response) => {
    const release = current(request);
    if (!release) return request.socket.destroy();
    const name = request.url.replace("/course/2026/", "") || "index.html";
    response.writeHead(release.has(name) ? 200 : 404, {
      "Content-Type": types[extname(name)] ?? "text/plain",
      "Cache-Control": name.endsWith(".html") ? "max-age=86400" : "no-store",
    });
    response.end(release.get(name));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/course/2026/`;
}

test("after one visit the site works offline, and takes a new release whole", async (t) => {
  let release = first;
  const site = await host(t, () => release);
  const screen = await open(t, "#/sandbox", { site, serviceWorkers: "allow" });
  const { page } = screen;
  const running = async () => [
    await page.locator("script[src]").last().getAttribute("src"),
    page.workers().at(-1).url().slice(site.length),
  ];
  await screen.run(`${table} ${insert(1)}`);
  await page.waitForFunction(() => navigator.serviceWorker.controller);

  release = undefined;
  await reload(page);
  assert.deepEqual(await stored(screen), ["1"]);
  const engine = [...first.keys()].find((name) => name.endsWith(".xz"));
  const beginning = await page.evaluate(async (name) => (await (await fetch(name)).blob()).slice(0, 4).text(), engine);
  assert.equal(beginning, "\0asm", "the stored engine is unpacked");

  release = nextRelease();
  await page.evaluate(async () => {
    const changed = new Promise((resolve) => navigator.serviceWorker.addEventListener("controllerchange", resolve));
    await (await navigator.serviceWorker.ready).update();
    await changed;
  });
  // The open tab still runs the first release, whose files the host no longer has.
  await button(page, "Share").click();
  await shows(page.getByRole("region", { name: "Share and save" }), "Link to this step");

  for (const host of [undefined, first]) {
    const expected = host ?? release;
    release = host;
    await page.goto("about:blank");
    await page.goto(`${site}#/sandbox`);
    assert.deepEqual(await stored(screen), ["1"]);
    for (const name of await running()) assert.ok(expected.has(name), name);
  }
});

test("without a service worker, a tab whose release has left the host reloads into the new one", async (t) => {
  const next = nextRelease();
  let release = () => first;
  const site = await host(t, (request) => release(request));
  const screen = await open(t, "#/sandbox", { site });
  const { page, editor } = screen;
  let loads = 0;
  page.on("load", () => loads++);
  await screen.run(`${table} ${insert(1)}`);
  await editor.fill("SELECT half");

  await t.test("a part that is missing from the same release is only reported", async () => {
    release = ({ url }) => (url.endsWith(".js") ? new Map() : first);
    await screen.fromMenu("More", "Present");
    await notice(page, "could not be loaded");
    assert.equal(loads, 0);
  });

  await t.test("the work comes along", async () => {
    release = () => next;
    await button(page, "Share").click();
    await notice(page, "has been updated, so the page reloaded");
    assert.ok(next.has(await page.locator("script[src]").last().getAttribute("src")));
    await shows(editor, "SELECT half");
    assert.deepEqual(await stored(screen), ["1"]);
  });

  await t.test("a cache that goes on giving the old page causes no second reload", async () => {
    release = () => first;
    await reload(page);
    release = () => next;
    const before = loads;
    await button(page, "Share").click();
    await notice(page, "this part needs the new release");
    assert.equal(loads, before);
  });
});
