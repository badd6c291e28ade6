// What moves on the stage, and what must not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, shows } from "./browser.js";
import { insert, table } from "./notes.js";

/** Runs in the page. It notes the first frame of each animation, so that none can be missed. */
function noteMotion() {
  const { animate } = Element.prototype;
  window.moves = [];
  Element.prototype.animate = function (frames, timing) {
    const animation = animate.call(this, frames, timing);
    const { width } = this.querySelector("small")?.getBoundingClientRect() ?? {};
    const [first] = animation.effect.getKeyframes();
    window.moves.push({ kind: this.classList[0], shift: Number.parseFloat(first.translate), nameWidth: width });
    return animation;
  };
}

const moving = {
  viewport: { width: 1366, height: 650 },
  reducedMotion: "no-preference",
  prepare: (context) => context.addInitScript(noteMotion),
};
const takeMoves = (page, kind) =>
  page.evaluate((kind) => window.moves.splice(0).filter((move) => move.kind === kind), kind);

test("nodes that change sides are seen to move, but they follow the window's size at once", async (t) => {
  const screen = await open(t, "#/sandbox", moving);
  const { page } = screen;
  await screen.run(`${table} ${insert(1)}`, { quiet: true });
  await screen.run(`UPDATE notes SET body = 'hi' WHERE author = 'ada' AND at IN (2, 3, 4, 5, 6, 7, 8, 9, 10, 11);`);
  await shows(screen.narration, "The write went to");
  assert.ok((await takeMoves(page, "node-box")).some(({ shift }) => Math.abs(shift) > 400));

  await page.setViewportSize({ width: 1050, height: 650 });
  await page.waitForFunction(() => document.querySelector(".cluster-wires").viewBox.baseVal.width < 1050);
  assert.deepEqual(await takeMoves(page, "node-box"), []);
});

test("a thin bar's name is not stretched on its way from the memtable", async (t) => {
  const screen = await open(t, "#/sandbox", moving);
  const { page } = screen;
  const flushes = Array.from({ length: 200 }, (_, at) => `${insert(at)}\nnodetool flush`).join("\n");
  await screen.run(`${table} ${insert(0)}`, { quiet: true });
  await page.getByText(/^Inside n/).click();
  await screen.run(flushes);
  await page.waitForFunction(
    () => window.moves.filter(({ kind, nameWidth }) => kind === "spans-bar" && nameWidth).length > 5,
  );
  for (const { nameWidth = 0 } of await takeMoves(page, "spans-bar")) assert.ok(nameWidth < 300, String(nameWidth));
});
