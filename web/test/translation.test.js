import assert from "node:assert/strict";
import { test } from "node:test";
import { keyspace, open, roomy, shows } from "./browser.js";
import { still, watchForStillness } from "./stops.js";
import { translateAlways } from "./translator.js";

async function openWith(t, hash, translation, options) {
  async function prepare(context) {
    await context.addInitScript(watchForStillness);
    if (translation) await context.addInitScript(translateAlways, translation);
  }
  return open(t, hash, { prepare, ...options });
}

async function textOf({ page }) {
  await still(page);
  return page.evaluate(() => {
    window.translateNow?.();
    return document.querySelector("#app").textContent;
  });
}

const unmarked = (text) => text.replace(/[«»]/g, "");
const letters = (text) => [...unmarked(text)].sort().join("");

test("a translated page says the same as the original after every action", async (t) => {
  const hash = "#/lesson/clustering/1";
  const screens = await Promise.all([undefined, {}, { reorder: true }].map((how) => openWith(t, hash, how)));
  const press = (selector) => (page) => page.locator(selector).first().click();
  const type = (script) => (page) => page.evaluate((script) => window.ringside.run(script), script);
  const actions = [
    ...Array(5).fill(press(".onward")),
    press("a.back"),
    type("SELECT * FROM log LIMIT 3;"),
    type("SELECT * FROM log WHERE temp = 1;"),
    type("SELECT * FROM log LIMIT 1;"),
    press("text=Undo"),
    (page) => press("a[href='#/course']")(page).then(() => page.locator(".core-path").waitFor()),
    press("a[href='#/course/glossary']"),
    (page) => page.getByRole("searchbox").fill("lwt"),
  ];
  for (const [i, action] of actions.entries()) {
    await Promise.all(screens.map(textOf));
    await Promise.all(screens.map(({ page }) => action(page)));
    const [plain, translated, reordered] = await Promise.all(screens.map(textOf));
    assert.match(translated, /«/);
    assert.equal(unmarked(translated), plain, `action ${i}`);
    assert.equal(letters(reordered), letters(plain), `action ${i}`);
  }
  const afterShowOriginal = await screens[1].page.evaluate(async () => {
    for (const font of document.querySelectorAll(":not(font) > font")) font.replaceWith(font.textContent.slice(1, -1));
    await Promise.resolve();
    return document.querySelector("#app").textContent;
  });
  assert.equal(afterShowOriginal, await textOf(screens[0]));
});

test("names and values are not translated, except inside a sentence", async (t) => {
  const screen = await openWith(t, "#/sandbox", {}, roomy);
  await screen.run(`${keyspace} CREATE TABLE zq_other (k int PRIMARY KEY);
    CREATE TABLE zq_table (zq_a text, zq_b text, zq_c text, PRIMARY KEY (zq_a, zq_b));
    INSERT INTO zq_table (zq_a, zq_b, zq_c) VALUES ('zq1', 'zq2', 'zq3');
    nodetool flush
    SELECT * FROM zq_table WHERE zq_a = 'zq1';`);
  const pictures = { Cluster: ["Rows", "Diagram"], Partition: ["Bigtable", "Tables"], Storage: ["SSTable"] };
  for (const [depth, names] of Object.entries(pictures)) {
    for (const name of names) {
      await screen.fromMenu(`${depth} menu`, `«${name}»`);
      await textOf(screen);
      const translated = await screen.page.locator("font:not(.narration *)").allTextContents();
      assert.deepEqual(
        translated.filter((text) => text.includes("zq")),
        [],
        name,
      );
    }
  }
  await screen.cluster.getByRole("button", { name: "Cluster menu" }).click();
  await screen.page.getByText("«Rows»").click();
  await screen.cluster.getByRole("combobox", { name: "Table", exact: true }).selectOption({ index: 0 });
  await shows(screen.partition, "zq_other");
});
