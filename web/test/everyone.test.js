import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import axe from "axe-core";
import { format } from "../pages/lab/format.js";
import { presets } from "../pages/lab/presets.js";
import { toLink } from "../session/share/envelope.js";
import { open, shows } from "./browser.js";
import { button, insert, reload, table } from "./notes.js";
import { findFaults } from "./sight.js";
import { still, watchForStillness } from "./stops.js";

const desktop = { width: 1366, height: 650 };
const phone = { width: 390, height: 750 };
const prepare = (context) => context.addInitScript(watchForStillness);
const markup = '<img src=x onerror="document.title=1">';
const { comparison } = presets.atlasmart;
const smallComparison = { ...comparison, rows: 400, designs: comparison.designs.slice(0, 2) };

/** Runs in the page. Only colours differ between the themes, so only the rules on colour run twice. */
async function violations(within) {
  const found = [];
  const { dataset } = document.documentElement;
  for (const [theme, rules] of [["dark", ["color-contrast", "link-in-text-block"]], ["light"]]) {
    dataset.theme = theme;
    const { violations } = await window.axe.run(within, { runOnly: rules, resultTypes: ["violations"] });
    for (const { id, nodes } of violations) {
      found.push(
        `${theme} ${id}: ${nodes.slice(0, 3).map(({ target, failureSummary }) => `${target} ${failureSummary}`)}`,
      );
    }
  }
  return found;
}

/** Runs in the page: what makes a phone scroll sideways, or is cut off at the side of its panel. */
function spills() {
  const found = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  for (const box of document.querySelectorAll(".panel, .wide")) {
    if (box.scrollWidth > box.clientWidth + 1) found.push(`${box.className} is cut off`);
  }
  return found;
}

test("every page passes axe in both themes, fits a phone, and draws markup as text", async (t) => {
  const screen = await open(t, "#/lesson/atlasmart/9", { prepare, viewport: desktop });
  const { page } = screen;
  await page.evaluate(axe.source);
  const faults = [];
  async function audit(name, within = "html") {
    await still(page);
    const found = await page.evaluate(violations, within);
    await page.setViewportSize(phone);
    await still(page);
    found.push(...(await page.evaluate(spills)));
    await page.setViewportSize(desktop);
    if (await page.locator("img[src=x]").count()) found.push("a value became an element");
    faults.push(...found.map((fault) => `${name}: ${fault}`));
  }
  async function auditTabs(name, within) {
    const seen = new Set();
    const tabs = page.locator(`${within} .switch button[aria-pressed=false]`);
    for (;;) {
      const label = (await tabs.allTextContents()).findLast((text) => !seen.has(text));
      if (!label) return;
      for (const shown of await page.locator(`${within} .switch [aria-pressed=true]`).allTextContents())
        seen.add(shown);
      seen.add(label);
      await button(page.locator(`${within} .switch`), label).click();
      await audit(`${name}, ${label}`, within);
    }
  }
  const go = (hash) => page.evaluate((hash) => location.assign(hash), hash);

  await screen.lesson.locator(".choice").first().click();
  await screen.onward("Try it");
  await screen.result.getByRole("figure").waitFor();
  await audit("a lesson with a refusal");

  await screen.goToStep(11);
  await audit("a drawn goal, and the key");

  await go("#/sandbox");
  await button(page, "Kinds of cell").click();
  await screen.run(`sim stop n3
    CREATE TABLE odd ("${markup.replaceAll('"', "'")}" text PRIMARY KEY);
    INSERT INTO carts (shopper, item, coupon) VALUES ('ada', '${markup}', '${markup}');
    nodetool flush
    SELECT * FROM carts WHERE shopper = 'ada';`);
  await shows(screen.result, markup);
  await audit("the sandbox");
  await screen.run("nodetool compact\nSELECT * FROM carts WHERE shopper = 'ada';");
  for (const [i, name] of ["Cluster", "Partition", "Storage"].entries()) {
    await page.getByRole("group", { name: "Depth" }).getByRole("button").nth(i).click();
    await still(page);
    const pictures = await screen[name.toLowerCase()].locator(".menu [aria-pressed]").allTextContents();
    assert.ok(pictures.length > 1, name);
    for (const picture of pictures) {
      await screen.fromMenu(`${name} menu`, picture);
      await audit(picture, ".stage");
    }
  }
  await button(page, "Show all instruments").click();
  await audit("the instruments");
  await auditTabs("the result", ".result");
  await button(page, "History").click();
  await audit("history", ".footer");
  await button(page, "History").click();
  await button(page, "Share").click();
  await page.getByText("Embed in a course page").click();
  await page.getByRole("textbox", { name: "HTML" }).waitFor();
  await audit("sharing", ".masthead");
  await page.keyboard.press("Escape");
  await screen.fromMenu("More", "Present");
  await button(page, "Keys").click();
  await audit("presenting", ".masthead");
  await screen.fromMenu("More", "Present");

  const pages = {
    "#/course": ".course-map li",
    "#/course/glossary": ".course-glossary dt",
    "#/course/write": ".course-write .cm-editor",
    "#/course/mark": ".course-mark h2",
    "#/course/reference": ".course-reference .code",
    [`#/lab/${await toLink(format, smallComparison)}`]: ".lab[aria-busy=false] [aria-label='Design B'] li",
  };
  for (const [hash, ready] of Object.entries(pages)) {
    await go(hash);
    await page.locator(ready).first().waitFor({ state: "attached", timeout: 60_000 });
    await audit(hash.slice(0, 20));
  }
  await auditTabs("the lab", ".lab-findings");
  assert.deepEqual(faults, []);
});

test("a phone opens a lesson at its heading", async (t) => {
  const { page, lesson, cluster } = await open(t, "#/course", { viewport: phone });
  await page.locator(".course-map a[href*='lesson/production']").first().click();
  for (const part of [lesson.getByRole("heading", { level: 2 }), lesson.locator(".prose").first(), cluster]) {
    const { y } = await part.boundingBox();
    assert.ok(y >= 0 && y < phone.height - 150, `${part} starts at ${y}`);
  }
  assert.equal(await lesson.locator(".lesson-body").evaluate((text) => text.scrollTop), 0);
});

test("the keyboard, a screen reader, the instruments and the theme", async (t) => {
  const screen = await open(t, "#/lesson/atlasmart/1", { colorScheme: "dark", prepare, viewport: desktop });
  const { page, editor, narration, result } = screen;
  const { keyboard } = page;
  const focused = page.locator(":focus");
  const tabsToEditor = async () => {
    let presses = 0;
    for (; presses < 9 && !(await focused.and(editor).count()); presses++) await keyboard.press("Tab");
    return presses;
  };

  await t.test("the editor is one Tab from the lesson's main button, which keeps the focus", async () => {
    await page.locator(".onward").press("Enter");
    await still(page);
    assert.equal(await focused.textContent(), "Next");
    assert.equal(await tabsToEditor(), 1);
  });

  await t.test("a command is narrated to a live region", async () => {
    await page.getByRole("link", { name: "Sandbox" }).press("Enter");
    await button(page, "Sensors").waitFor();
    assert.ok((await tabsToEditor()) <= 4);
    await keyboard.insertText(table + insert(1));
    await keyboard.press("Control+Enter");
    await shows(page.getByRole("status"), /The write went to the partition ada on/);
    await screen.run("SELECT nothing FROM notes;");
    await shows(page.getByRole("status"), /refused.*nothing changed.*Undefined column name nothing/);
  });

  await t.test("no sentence is shown both under the picture and in the result", async () => {
    const scripts = [
      "CONSISTENCY",
      "USE ks;",
      "sim stop n2",
      insert(1),
      "sim start n2",
      "nodetool flush",
      "sim wait 1s",
    ];
    for (const script of [...scripts, "nodetool compact", "nodetool repair", "CREATE TABLE u (k int PRIMARY KEY);"]) {
      await screen.run(script);
      await still(page);
      const seen = (await narration.locator("> :not(.visually-hidden)").allTextContents()).join("").trim();
      assert.notEqual(await narration.textContent(), "", script);
      assert.ok(!seen || !(await result.innerText()).includes(seen), `${script}: ${seen}`);
    }
  });

  await t.test("the instruments are remembered, and show each depth and five rows without scrolling", async () => {
    await screen.run(`${[2, 3, 4, 5].map((at) => insert(at)).join("")} SELECT * FROM notes WHERE author = 'ada';`);
    await button(page, "Show all instruments").press("Enter");
    await still(page);
    for (const depth of [screen.cluster, screen.partition, screen.storage]) await shows(depth, "ada");
    assert.equal(await result.locator("tbody tr").count(), 5);
    assert.deepEqual(await page.evaluate(findFaults, {}), []);
    await reload(page);
    await still(page);
    assert.ok(await screen.storage.isVisible());
  });

  await t.test("Tab goes through every control, with a visible focus, and out of the editor", async () => {
    await page.getByRole("link", { name: "Course" }).focus();
    await page.evaluate(() => {
      window.stops = new Set([document.activeElement]);
      window.unmarked = [];
      addEventListener("focusin", ({ target }) => {
        window.stops.add(target);
        const marked = [target, target.parentElement].some((at) => getComputedStyle(at).outlineStyle !== "none");
        if (!marked && !target.isContentEditable) window.unmarked.push(target.outerHTML);
      });
    });
    const controls = page.locator(
      ":is(a, button, input, select, [role=textbox]):not([tabindex='-1'], :disabled):visible",
    );
    const stops = (await controls.count()) + (await page.locator("[tabindex='0']:not([role=textbox]):visible").count());
    for (let i = 0; i < stops + 2; i++) await keyboard.press("Tab");
    const missed = await controls.evaluateAll((all) =>
      all.filter((at) => !window.stops.has(at)).map((at) => at.outerHTML),
    );
    assert.deepEqual(missed, []);
    assert.deepEqual(await page.evaluate(() => window.unmarked), []);
    await editor.focus();
    await keyboard.press("Tab");
    assert.equal(await focused.textContent(), "Run");
  });

  await t.test("with reduced motion, nothing moves", async () => {
    await screen.run(`${insert(2)} nodetool flush`);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    const moving = await page.evaluate(
      () => document.getAnimations().filter(({ effect }) => effect.getComputedTiming().endTime > 0).length,
    );
    assert.equal(moving, 0);
  });

  await t.test("the theme follows the system until it is switched, and the switch is remembered", async () => {
    const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const dark = await ground();
    await screen.fromMenu("More", "Dark theme");
    const light = await ground();
    assert.ok(Number(/\d+/.exec(dark)) < 50 && Number(/\d+/.exec(light)) > 200, `${dark}, ${light}`);
    await reload(page);
    assert.equal(await ground(), light);
  });

  await t.test("the policy allows only the page's own inline script", async () => {
    const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
    const inline = await page.locator("script:not([src])").textContent();
    const hash = createHash("sha256").update(inline).digest("base64");
    assert.ok(policy.includes(`script-src 'self' 'wasm-unsafe-eval' 'sha256-${hash}';`), policy);
  });
});
