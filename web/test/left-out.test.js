import assert from "node:assert/strict";
import { test } from "node:test";
import { keyspace, open } from "./browser.js";

test("a stored range tombstone says which part of it still counts", async (t) => {
  const screen = await open(t, "#/sandbox");
  const { storage } = screen;
  await screen.run(`${keyspace}
CREATE TABLE t (p int, c int, v int, PRIMARY KEY (p, c));
DELETE FROM t WHERE p = 1 AND c >= 100 AND c <= 200;
nodetool flush
DELETE FROM t WHERE p = 1 AND c >= 200 AND c <= 250;
nodetool flush`);
  const tombstone = storage.locator(".tombstone", { hasText: "≥ 100 and ≤ 200" });
  assert.match(await tombstone.getAttribute("title"), /only to ≥ 100 and < 200/);
});
