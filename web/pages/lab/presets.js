import { blankDesign } from "./script.js";

/** @import { Comparison, Design, Question } from "./types" */

/** @param {string} name @param {string} partition @param {string} clustering @param {Partial<Design>} [more] @returns {Design} */
const design = (name, partition, clustering, more) => ({
  ...blankDesign,
  name,
  partition: partition.split(", "),
  clustering: clustering ? clustering.split(", ") : [],
  ...more,
});

/** @param {string} name @param {string} where @param {Partial<Question>} [more] @returns {Question} */
export const question = (name, where, more) => ({ name, where, from: "", to: "", limit: 0, everyday: true, ...more });

const d7 = "tenant_id = 't1' AND device_id = 'd7'";
const august31 = { from: "2026-08-31T00:00", to: "2026-09-01T00:00" };

/** @param {string} name @param {Partial<Design>} more */
const byDevice = (name, more) => design(name, "tenant_id, device_id", "event_time DESC", more);

/** @type {Comparison} */
const atlasmart = {
  title: "AtlasMart keys",
  about:
    "Forty sensors report for three days, and tenant t1 owns half of them. Four tables get the same readings and the same questions. Which key would you keep?",
  nodes: 4,
  replicas: 3,
  rows: 7200,
  hours: 72,
  options: "preset=atlasmart reads=0",
  columns:
    "tenant_id text, device_id text, event_id text, event_time timestamp, firmware text, temp double, humidity int, battery int",
  order: "event_time DESC, event_id",
  time: "event_time",
  tableOptions: "",
  commands: "",
  race: false,
  designs: [
    design("By event", "event_id", ""),
    design("By tenant", "tenant_id", "event_time DESC, device_id"),
    byDevice("By device", {}),
    byDevice("By device-day", { bucket: 24 }),
  ],
  questions: [
    question("What did device d7 report on 31 August?", d7, august31),
    question("What are its latest three readings?", d7, { limit: 3 }),
    question("What did all of tenant t1 report in one hour?", "tenant_id = 't1'", {
      from: "2026-08-31T09:00",
      to: "2026-08-31T10:00",
      everyday: false,
    }),
    question("Find one event by its id.", "event_id = 'evt-4321'", { everyday: false }),
  ],
  terms: [],
  plan: { rate: 4, keys: 1, nodes: 4 },
};

/** @type {Comparison} */
const compaction = {
  ...atlasmart,
  title: "Compaction race",
  about:
    "Four tables have the same key and different compaction strategies. Readings expire after four hours, and each read returns all live readings of one device. Each strategy makes one cost lower and another cost higher.",
  nodes: 1,
  replicas: 1,
  rows: 14400,
  hours: 16,
  options: "preset=atlasmart ttl=4h reads=1% read=partition",
  tableOptions: "gc_grace_seconds = 300",
  commands: "sim set memtable_flush_size=8MiB",
  race: true,
  designs: [
    byDevice("Size-tiered", { tuning: "'min_sstable_size': 1048576" }),
    byDevice("Leveled", { compaction: "Leveled", tuning: "'sstable_size_in_mb': 8" }),
    byDevice("Time-window", {
      compaction: "Time-window",
      tuning: "'compaction_window_unit': 'MINUTES', 'compaction_window_size': 30",
    }),
    byDevice("Unified", { compaction: "Unified" }),
  ],
  questions: [question("Which readings of device d7 have not expired?", d7), atlasmart.questions[1]],
};

/** @param {string} name @param {string} written how a missing humidity is written */
const sparseDesign = (name, written) =>
  byDevice(name, {
    bucket: 24,
    index: "humidity",
    options: `humidity=20..80,since:firmware:2,as:${written}`,
    commands:
      "CREATE MATERIALIZED VIEW by_humidity AS SELECT * FROM data WHERE humidity IS NOT NULL AND tenant_id IS NOT NULL AND device_id IS NOT NULL AND day IS NOT NULL AND event_time IS NOT NULL PRIMARY KEY (humidity, tenant_id, device_id, day, event_time);",
  });

/** @type {Comparison} */
const sparse = {
  ...atlasmart,
  title: "Sparse cells",
  about:
    "Firmware 1.0 measures no humidity. One application writes no cell, one writes null, and one writes -999. See what each costs, and how it changes the answers.",
  rows: 1200,
  commands: "sim set materialized_views_enabled=true",
  designs: [
    sparseDesign("Left out", "omit"),
    sparseDesign("Written as null", "null"),
    sparseDesign("Written as -999", "-999"),
  ],
  questions: [
    question(
      "What did device d3, on firmware 1.0, report on 31 August?",
      "tenant_id = 't1' AND device_id = 'd3'",
      august31,
    ),
    question("Which readings show a humidity under 22%?", "humidity < 22", { everyday: false }),
  ],
  terms: [{ column: "humidity", required: true, sentinel: "-999" }],
};

/** @type {Comparison} */
const carts = {
  ...atlasmart,
  title: "Shopping carts",
  about:
    "A thousand carts are filled, and kept for 30 days. A few shoppers and products are far more popular than the rest.",
  rows: 5000,
  hours: 48,
  options: "preset=carts reads=0 deletes=0",
  columns: "cart_id text, sku text, user_id text, quantity int, price int, added_at timestamp, coupon text",
  order: "cart_id, sku",
  time: "added_at",
  designs: [
    design("By cart", "cart_id", "sku"),
    design("By cart, with an index", "cart_id", "sku", { index: "user_id" }),
    design("By shopper", "user_id", "cart_id, sku"),
    design("One row a cart", "cart_id", ""),
  ],
  questions: [
    question("What is in cart c46?", "cart_id = 'c46'"),
    question("What is in all of shopper u7's carts?", "user_id = 'u7'", { everyday: false }),
  ],
  plan: { rate: 100, keys: 1000, nodes: 12 },
};

/** @type {Comparison} */
const queue = {
  ...atlasmart,
  title: "A queue",
  about:
    "Messages are deleted as they are consumed, oldest first. Each delete leaves a tombstone at the start of the queue. Can another key avoid reading them?",
  rows: 3000,
  hours: 6,
  options: "preset=queue reads=0",
  columns: "queue text, enqueued_at timestamp, payload text",
  order: "enqueued_at",
  time: "enqueued_at",
  designs: [
    design("One partition", "queue", "enqueued_at"),
    design("By hour", "queue", "enqueued_at", { bucket: 1 }),
    design("Four shards", "queue", "enqueued_at", { shards: 4 }),
  ],
  questions: [
    question("What are the next ten messages?", "queue = 'orders'", { limit: 10 }),
    question("What are the next ten, if the consumer remembers where it stopped?", "queue = 'orders'", {
      from: "2026-08-29T17:42",
      limit: 10,
      everyday: false,
    }),
  ],
  plan: { rate: 100, keys: 1, nodes: 4 },
};

/** @type {Comparison} */
const cycling = {
  ...atlasmart,
  title: "Pro cycling",
  about: "There are forty races with 150 riders each. CQL has no joins, so each question needs its own table.",
  rows: 6000,
  hours: 2880,
  options: "preset=cycling reads=0",
  columns: "race_id text, rank int, race_date date, cyclist_id text, team text, age int, points int",
  order: "rank, race_id",
  time: "race_date",
  designs: [
    design("By race", "race_id", "rank"),
    design("By cyclist", "cyclist_id", "race_id"),
    design("By age", "age", "cyclist_id, race_id"),
  ],
  questions: [
    question("Who were the top ten of race 12?", "race_id = 'race-12'", { limit: 10 }),
    question("What are the results of cyclist c42?", "cyclist_id = 'c42'", { everyday: false }),
  ],
  plan: { rate: 0.01, keys: 1, nodes: 4 },
};

/** Each with the tab that it opens on. @type {Record<string, {comparison: Comparison, tab: string}>} */
export const presets = {
  atlasmart: { comparison: atlasmart, tab: "Queries" },
  compaction: { comparison: compaction, tab: "Compaction" },
  sparse: { comparison: sparse, tab: "Cells" },
  carts: { comparison: carts, tab: "Queries" },
  queue: { comparison: queue, tab: "Queries" },
  cycling: { comparison: cycling, tab: "Queries" },
};
