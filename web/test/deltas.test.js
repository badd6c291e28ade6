// The filter that makes the engine's download smaller. It needs no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { deltaCoder } from "../worker/deltas.js";

const [call, wayOut] = ["230042", "10a1060d"];

test("each operand becomes its difference from the last one of its kind", () => {
  const code = (...operands) => [call, wayOut, call, wayOut].map((start, i) => start + operands[i]).join("");
  const bytes = Buffer.from(code("b180d4ee01", "09", "b380d4ee01", "07"), "hex");
  deltaCoder("encode")(bytes);
  assert.equal(bytes.toString("hex"), code("b180d4ee01", "09", "0200000000", "fe"));
});

test("any bytes come back unchanged, wherever they are cut", () => {
  const byte = fc.nat(255).map((n) => n.toString(16).padStart(2, "0"));
  const parts = fc.array(fc.oneof(fc.constantFrom(call, wayOut, "00", "10", "0d"), byte), { size: "medium" });
  const property = fc.property(parts, fc.infiniteStream(fc.integer({ min: 1, max: 9 })), (hex, lengths) => {
    const bytes = Buffer.from(hex.join(""), "hex");
    deltaCoder("encode")(bytes);
    const decode = deltaCoder("decode");
    for (let from = 0, to = 0; from < bytes.length; from = to) {
      to += lengths.next().value;
      decode(bytes.subarray(from, to));
    }
    assert.equal(bytes.toString("hex"), hex.join(""));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
