// Turns what was run in the sandbox into a lesson to edit.

/** @import { Result } from "../../engine/types" */

const mostRowsQuoted = 5;
const ticks = "```";

/** @param {string} name @param {string[]} lines */
const fence = (name, lines) => [ticks + name, ...lines, ticks].join("\n");

const header = "---\nformat: 2\nid: my-lesson\ntitle: My lesson\nminutes: 10\n---";

/** A small lesson to start from. */
export const template = [
  header,
  "## Three copies",
  fence("outcomes", ["- Say how many nodes get a write."]),
  "Say what the student is about to see. Put each new **term** in bold.",
  fence("setup", [
    "CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};",
    "USE shop;",
    "CREATE TABLE stock (item text PRIMARY KEY, units int);",
  ]),
  fence("predict", [
    "How many nodes get this write?",
    "- [ ] 1",
    "  Explain here why this choice is wrong.",
    "- [x] 3",
  ]),
  fence("cql", ["INSERT INTO stock (item, units)", "VALUES ('bell', 7);"]),
  fence("expect", ["node count: 3"]),
  "Text below a command appears once it has run.",
  fence("notes", ["Notes for the speaker."]),
  "## Your turn",
  fence("challenge to-disk", ["Get the row out of memory and onto disk."]),
  fence("condition The row is in an SSTable", ["=> stored in of shop.stock: SSTable 1"]),
  fence("hint", ["`nodetool help` lists the tools."]),
  fence("solution", ["nodetool flush"]),
  fence("wrong", ["nodetool compact"]),
  "## Recap",
  "Say again what the student has learned.",
  "",
].join("\n\n");

/** A small homework to start from. */
export const homeworkTemplate = [
  header.replace("my-lesson", "my-homework").replace("My lesson", "My homework"),
  "## Challenge: a new price",
  fence("variant product", ["| item | price  |", "| bell | 10..30 |", "| pump | 40..90 |"]),
  "Each student gets one row of the variant block, and one number from a range. This student's item is the {{item}}.",
  fence("setup", [
    "CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};",
    "USE shop;",
    "CREATE TABLE prices (item text PRIMARY KEY, euros int, note text);",
  ]),
  fence("challenge new-price", ["Give the {{item}} the price {{price}}. Write no tombstone."]),
  fence("condition The {{item}} costs {{price}}", [
    "SELECT euros FROM prices WHERE item = '{{item}}';",
    '=> rows: [["{{price}}"]]',
    "=> points: 3",
  ]),
  fence("condition The table has no tombstone", ["SELECT * FROM prices;", "=> tombstones: 0", "=> hidden: yes"]),
  fence("hint", ["An INSERT can leave a column out."]),
  fence("solution", ["INSERT INTO prices (item, euros) VALUES ('{{item}}', {{price}});"]),
  fence("wrong", ["INSERT INTO prices (item, euros, note) VALUES ('{{item}}', {{price}}, null);"]),
  "",
].join("\n\n");

/** Read without the parser, since a draft may have mistakes. @param {string} text @param {"id" | "title"} field */
export const headerField = (text, field) => new RegExp(`^${field}:(.*)`, "m").exec(text)?.[1].trim() ?? "";

/** @param {Result} result */
function expectationsOf({ error, rows, stats }) {
  if (error) return [`error: ${error.class}`];
  if (!rows) return [];
  const shape = rows.length > mostRowsQuoted ? `row count: ${rows.length}` : `rows: ${JSON.stringify(rows)}`;
  return stats ? [shape, `partitions: ${stats.partitions}`] : [shape];
}

/** @param {Result} result */
const ended = ({ command, tool }) => (tool || command.endsWith(";") ? command : `${command};`);

/** @param {{name: string, text: string}} file */
function fileBlock({ name, text }) {
  // The fence is longer than any run of backticks in the file, so that no line of the file can close it.
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const marks = "`".repeat(longest + 1);
  return [`${marks}file ${name}`, text.replace(/\n$/, ""), marks].join("\n");
}

/** A step ends at each answer or refusal, which becomes its expectation. Typos are left out.
 * @param {Result[]} results @param {{name: string, text: string}[]} files those that the commands read */
export function draftOf(results, files) {
  const kept = results.filter(({ error }) => !["Syntax", "Usage"].includes(error?.class ?? ""));
  const parts = [header];
  let commands = [];
  let step = 0;
  for (const result of kept) {
    commands.push(ended(result));
    if (!(result.error || result.rows || result === kept.at(-1))) continue;
    const expectations = expectationsOf(result);
    parts.push(`## Step ${++step}`, "Say what is about to happen.");
    if (step === 1) parts.push(...files.map(fileBlock));
    parts.push(fence("cql", commands));
    if (expectations.length) parts.push(fence("expect", expectations));
    parts.push("Say what it shows.");
    commands = [];
  }
  return step ? `${parts.join("\n\n")}\n` : undefined;
}
