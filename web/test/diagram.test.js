import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { keyspace, open, shows } from "./browser.js";

test("a keyspace is drawn as a Chebotko diagram", async (t) => {
  const screen = await open(t, "#/sandbox");
  const { page, cluster } = screen;
  await screen.run(
    `${keyspace} CREATE TABLE rooms (hotel text, day date, room int, town text STATIC, PRIMARY KEY (hotel, day, room))
     WITH CLUSTERING ORDER BY (day DESC, room ASC) AND comment = 'Q7. Find <b>free</b> rooms';`,
  );
  await screen.fromMenu("Cluster menu", "Diagram");

  await t.test("it follows the schema, the queries and an undo", async () => {
    await shows(cluster.getByRole("region", { name: "Table rooms" }), /hotel text Kday date C↓room int C↑town text S/);
    await shows(cluster, "Q7Find <b>free</b> rooms");
    await screen.run("SELECT * FROM rooms WHERE room = 1 ALLOW FILTERING;");
    await shows(cluster.locator(".keyless"), "Q1room = ?");
    await page.getByRole("button", { name: "Undo" }).click();
    await cluster.locator(".keyless").waitFor({ state: "detached" });
  });

  await t.test("the SVG has every table, also those that are scrolled out of sight", async () => {
    const names = Array.from({ length: 40 }, (_, i) => `extra_${i}`);
    await screen.run(names.map((name) => `CREATE TABLE ${name} (k int PRIMARY KEY, v text);`).join(""), {
      quiet: true,
    });
    await shows(cluster, "extra_39");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      screen.fromMenu("Cluster menu", "Save as SVG"),
    ]);
    const svg = readFileSync(await download.path(), "utf8");
    for (const text of [...names, "C↓", "Q7"]) assert.ok(svg.includes(`>${text}</text>`), text);
  });
});
