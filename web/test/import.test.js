import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open, shows } from "./browser.js";

/** Drops files, given as name and text, on the editor: the part of the page likeliest to take them for itself. */
const drop = (screen, files) =>
  screen.editor.evaluate((editor, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    editor.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);

const rowsOf = async (screen, query) => (await screen.run(query))[0].rows;

test("files that are dropped or picked", async (t) => {
  const screen = await open(t, "#/sandbox");
  const { page } = screen;
  const preview = page.getByRole("region", { name: "Import" });
  const importButton = preview.getByRole("button", { name: "Import" });

  await t.test("50,000 rows are previewed, imported and queried", async () => {
    const rows = Array.from({ length: 50_000 }, (_, i) => `d${i % 5 ? i % 100 : 0},${i},${(i % 400) / 10}`);
    await drop(screen, { "Sensor Readings.csv": ["Device ID,Order,Temp (°C)", ...rows].join("\r\n") });
    await shows(preview, "81 rows in 81 partitions");
    await shows(preview, "49,919 rows would be overwritten");
    assert.ok(await screen.cluster.isVisible());

    await preview.getByLabel("Role of order_").selectOption("descending");
    await shows(preview, "50,000 rows in 81 partitions. No row overwrites another.");
    await shows(preview.getByRole("figure", { name: "Rows in the largest partitions" }), "'d0' 10,000");
    await preview.getByRole("button", { name: "Commands" }).click();
    await shows(preview.getByRole("figure", { name: "Commands" }), "temp_c decimal");
    await importButton.click();
    await shows(screen.result, "50000 rows imported");
    assert.deepEqual(await rowsOf(screen, "SELECT count(*) FROM sensor_readings WHERE device_id = 'd0'"), [["10000"]]);
    assert.deepEqual(await rowsOf(screen, "SELECT * FROM sensor_readings WHERE device_id = 'd7' LIMIT 1"), [
      ["d7", "49907", "30.7"],
    ]);
  });

  await t.test("an ambiguous date or number must be settled first", async () => {
    const buffer = Buffer.from("Sales;;\n\nShop;Day;Sum\n<b>Köln</b>;01/02/2024;1.234\n");
    await page.getByLabel("Open file").setInputFiles({ name: "it's.csv", mimeType: "text/csv", buffer });
    await shows(preview, "1 row in 1 partition");
    await shows(preview, "<b>Köln</b>");
    await preview.getByRole("radio", { name: "2 January 2024" }).check();
    assert.ok(await importButton.isDisabled());
    await preview.getByRole("radio", { name: "1234" }).check();
    await importButton.click();
    await shows(screen.result, "1 rows imported");
    assert.deepEqual(await rowsOf(screen, "SELECT * FROM it_s"), [["<b>Köln</b>", "2024-01-02", "1234"]]);
  });

  await t.test("values are shown as they will be stored, once the century is known", async () => {
    await drop(screen, { "staff.csv": "code,born,pay\n1.1,3/14/65,123456.78\n1.10,12/25/58,0.10\nx\n" });
    await shows(preview, "1.1 · 1.10");
    await shows(preview, "123456.78 · 0.10");
    await shows(preview, "2 rows in 2 partitions");
    assert.ok(await importButton.isDisabled());
    await preview.getByRole("radio", { name: "1958 to 1965" }).check();
    await shows(preview, "1965-03-14 · 1958-12-25");
    await preview.getByText("1 bad row would not be imported").click();
    await shows(preview, "Line 4: Invalid row length 1 should be 3");
    await preview.getByLabel("Type of pay").selectOption("double");
    await shows(preview, "1.2346e+05 · 0.1");
    await preview.getByLabel("Type of pay").selectOption("decimal");
    await importButton.click();
    await shows(screen.result, "2 rows imported");
    assert.deepEqual(await rowsOf(screen, "SELECT * FROM staff WHERE code = '1.1'"), [
      ["1.1", "1965-03-14", "123456.78"],
    ]);
  });

  await t.test("a first row that may be a header is asked about, and its names keep their letters", async () => {
    await drop(screen, { "names.csv": "Имя,Größe,Größe,Straße Nr\nАня,M,L,a\n" });
    await shows(preview, "1 row in 1 partition");
    assert.ok(await importButton.isDisabled());
    await preview.getByRole("radio", { name: "A row of data" }).check();
    await shows(preview, "2 rows in 2 partitions");
    await preview.getByRole("radio", { name: "The names of the columns" }).check();
    await preview.getByLabel('Role of "Straße Nr"').selectOption("skipped");
    await importButton.click();
    await shows(screen.result, "1 rows imported");
    assert.deepEqual(await rowsOf(screen, 'SELECT "Имя", "Größe", "Größe_2" FROM names'), [["Аня", "M", "L"]]);
  });

  await t.test("a script runs with the data that came with it, and COPY TO downloads", async () => {
    const downloading = page.waitForEvent("download");
    await drop(screen, {
      "notes.csv": "1,=1+1\n",
      "load.cql": `CREATE TABLE notes (k int PRIMARY KEY, v text);
        COPY notes FROM '/home/ada/notes.csv'; COPY notes TO 'out/again.csv' WITH HEADER = true;`,
    });
    const download = await downloading;
    assert.equal(download.suggestedFilename(), "again.csv");
    assert.equal(readFileSync(await download.path(), "utf8"), "k,v\n1,'=1+1\n");
    assert.equal(await preview.count(), 0);
  });

  await t.test("a workbook is refused with the way to save it", async () => {
    await drop(screen, { "sales.xlsx": "PK\x03\x04" });
    await shows(preview, "CSV UTF-8");
    await page.keyboard.press("Escape");
    await preview.waitFor({ state: "detached" });
  });
});
