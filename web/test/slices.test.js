// Long reads, long measurements and long histories.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, shows } from "./browser.js";
import { atStep, button, insert, notice, openScenario, stored, table } from "./notes.js";

/** Makes each slice of the worker end at its first pause, and holds the work once it has some progress. */
const holdSlices = (worker) =>
  worker.evaluate(() => {
    const real = self.ringsideCall;
    const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
    let held;
    self.ringsideCall = (bytes, input) => {
      const request = JSON.parse(decoder.decode(bytes));
      if (request.op === "stop") self.ringsideCall = real;
      if (request.op !== "step") return real(bytes, input);
      held ??= real(encoder.encode(JSON.stringify({ ...request, sliceMs: 0 })), input);
      return held;
    };
  });

test("work in slices", async (t) => {
  const screen = await open(t, "#/sandbox", { instruments: true });
  const { page } = screen;
  const [worker] = page.workers();
  const progressOf = (name) =>
    page.waitForFunction((label) => document.querySelector(`progress[aria-label='${label}']`)?.value > 0, name);
  const keys = Array.from({ length: 2000 }, (_, at) => at).join();
  await screen.run(`${table} UPDATE notes SET body = 'hi' WHERE author = 'ada' AND at IN (${keys});`);

  await t.test("one SELECT shows its progress, and is cancelled without losing the worker", async () => {
    await holdSlices(worker);
    await screen.type("SELECT count(*) FROM notes;");
    await progressOf("Script progress");
    await button(page, "Cancel").click();
    await shows(screen.result, "The script was cancelled");
    const [{ rows }] = await screen.run("SELECT count(*) FROM notes;");
    assert.deepEqual(rows, [["2000"]]);
    assert.equal(page.workers()[0], worker);
  });

  await t.test("the signals show their progress, are cancelled, and are measured again", async () => {
    await holdSlices(worker);
    await screen.result.getByText("Signals", { exact: true }).click();
    await progressOf("Measuring");
    await button(page, "Cancel").click();
    await shows(screen.result, "Measuring was cancelled");
    await button(page, "Measure again").click();
    await shows(screen.result, "2,000 rows");
  });

  await t.test("a long history opens whole, names a step that answers differently, and goes back", async () => {
    const scripts = [table, ...Array.from({ length: 300 }, (_, at) => insert(at, "é"))];
    const steps = scripts.map((script, i) => ({ script, answer: i === 41 ? "0badc0de" : undefined }));
    await openScenario(page, JSON.stringify({ format: "ringside-scenario", version: 2, steps }));
    await atStep(page, "301 / 301");
    await notice(page, "step 42 differently");
    await page.getByRole("slider", { name: "Step" }).fill("101");
    await atStep(page, "101 / 301");
    assert.equal((await stored(screen)).length, 100);
  });
});
