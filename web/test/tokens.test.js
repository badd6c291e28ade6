// The colours of a script. It needs no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tokensIn } from "../views/code/tokens.js";

const cases = {
  "select day, t1 FROM t2": ["keyword select", "keyword FROM"],
  "(-24.7, 1e3, 0xff, null, 5ms)": ["number 24.7", "number 1e3", "number 0xff", "number null"],
  "123e4567-e89b-12d3-a456-426614174000": ["number 123e4567-e89b-12d3-a456-426614174000"],
  "'a -- b' -- it's\nint": ["string 'a -- b'", "comment -- it's", "keyword int"],
  '"select" $$it\'s\n1$$': ["string $$it's\n1$$"],
  "/* a\nb */ nodetool 'open\nFROM": ["comment /* a\nb */", "keyword nodetool", "string 'open\nFROM"],
};

test("keywords, numbers, strings and comments get a colour, and names get none", () => {
  for (const [text, expected] of Object.entries(cases)) {
    const found = [...tokensIn(text)].map(({ from, to, name }) => `${name.slice(6)} ${text.slice(from, to)}`);
    assert.deepEqual(found, expected);
  }
});
