// The words that the page writes without Intl, which is slow to start.
import assert from "node:assert/strict";
import { test } from "node:test";
import { byNodeNumber, dateAndTime, list } from "../ui/format.js";

test("a list is written as Intl writes it, with nodes in the order of their numbers", () => {
  const nodes = ["n10", "n2", "n9", "n1"].sort(byNodeNumber);
  assert.deepEqual(nodes, ["n1", "n2", "n9", "n10"]);
  for (let length = 0; length <= nodes.length; length++) {
    assert.equal(list(nodes.slice(0, length)), new Intl.ListFormat("en-GB").format(nodes.slice(0, length)));
  }
});

test("a moment is written in the user's time zone", () => {
  process.env.TZ = "Asia/Kolkata";
  assert.equal(dateAndTime(Date.UTC(2027, 0, 1, 18, 35)), "2 Jan 2027, 00:05");
});
