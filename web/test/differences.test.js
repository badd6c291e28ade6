// The lines that say where a real server would answer in another way.
import assert from "node:assert/strict";
import { test } from "node:test";
import { keyspace, open, shows } from "./browser.js";

test("a line is in sight, however many rows and commands follow it", async (t) => {
  const { page } = await open(t, "#/sandbox", { viewport: { width: 1366, height: 650 } });
  const run = (script) => page.evaluate((text) => window.ringside.run(text), script);
  const notes = page.locator(".differences");
  const isInSight = () =>
    notes.locator("p").evaluate((line) => {
      const { left, bottom } = line.getBoundingClientRect();
      return line.contains(document.elementFromPoint(left + 2, bottom - 2));
    });
  const rows = Array.from({ length: 30 }, (_, i) => `INSERT INTO seen (park, at) VALUES ('oak', ${i});`).join("");

  await run(`${keyspace} CREATE TABLE seen (park text, at timestamp, PRIMARY KEY (park, at)) WITH comment = new;
    ${rows} SELECT * FROM seen;`);
  await shows(notes, /^Note on CREATE TABLE seen.*in single quotes\.$/);
  assert.ok(await isInSight());

  await run("SELECT * FROM seen WHERE park = 'oak' AND at < '2026-1-1';");
  await shows(notes, /^Note: A real server would refuse this\. Write the date/);
  assert.ok(await isInSight());

  const late = (day) => `INSERT INTO seen (park, at) VALUES ('elm', '2026-1-${day}');`;
  await run(late(1) + late(2) + late(3));
  await shows(notes, /^Note on INSERT INTO seen .*'2026-1-1'\) and 2 more: A real server would refuse this/);

  await run(`${late(4)} ALTER TABLE seen WITH comment = old; ALTER SCHEMA system_traces WITH durable_writes = true;`);
  await shows(notes, /^Note 1 of 3 on INSERT.*Note 3 of 3 on ALTER SCHEMA/s);

  await run("SELECT * FROM seen;");
  await notes.waitFor({ state: "detached" });
});

test("a line is shown while its write is still played", async (t) => {
  const { page } = await open(t, "#/sandbox", { reducedMotion: "no-preference" });
  const run = (script) => page.evaluate((text) => window.ringside.run(text), script);
  await run(`${keyspace} CREATE TABLE seen (at timestamp PRIMARY KEY);`);
  await run("INSERT INTO seen (at) VALUES ('2026-1-1');");
  await page.locator(".result-body.awaited .differences").waitFor({ state: "visible" });
  assert.match(await page.locator(".differences").innerText(), /would refuse/);
});

test("a line about the words of an error comes after that error", async (t) => {
  const { page } = await open(t, "#/sandbox");
  await page.evaluate(() => window.ringside.run("SELEKT 1;"));
  await shows(page.locator(".result-body"), /SELEKT.*Note: A real server also refuses this/s);
});

test("a counter batch that is half applied is not called refused", async (t) => {
  const { page } = await open(t, "#/sandbox");
  const adds = [..."abcdefgh"].map((pen) => `UPDATE pens SET n = n + 1 WHERE pen = '${pen}';`).join(" ");
  const script = `${keyspace} CREATE TABLE pens (pen text PRIMARY KEY, n counter); CONSISTENCY ALL;
    sim stop n4
    BEGIN COUNTER BATCH ${adds} APPLY BATCH;`;
  await page.evaluate((text) => window.ringside.run(text), script);
  await shows(page.locator(".result-body"), /A retry would count those increments twice/);
  await shows(page.locator(".narration"), /some of its writes were already applied/);
});
