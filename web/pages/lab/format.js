// A comparison as a file or link.
import { upgrade } from "../../session/saved/version1.js";
import { expect } from "../../session/share/envelope.js";
import { buckets } from "./columns.js";
import { strategies } from "./script.js";

/** @import { Comparison, Design } from "./types" */
/** @typedef {(value: any, path: string) => any} Check */

export const mostCharacters = 2000;

/** The least and most of each number and list, which the forms keep to as well. */
export const ranges = {
  nodes: [1, 48],
  replicas: [1, 5],
  rows: [24, 200_000],
  hours: [1, 8760],
  shards: [1, 64],
  limit: [0, 10_000],
  designs: [2, 4],
  questions: [0, 8],
  rate: [0.001, 1e9],
  keys: [1, 1e9],
  plannedNodes: [1, 1000],
};

/** @param {(value: any) => unknown} holds @param {string} wanted @returns {Check} */
const leaf = (holds, wanted) => (value, path) => {
  expect(holds(value), `${path} is not ${wanted}`);
  return value;
};

/** @param {Record<string, Check>} fields @returns {Check} */
const record = (fields) => (value, path) =>
  Object.fromEntries(
    Object.entries(fields).map(([name, check]) => [name, check(value?.[name], path ? `${path}.${name}` : name)]),
  );

/** @param {Check} item @param {number[]} range @returns {Check} */
const listOf =
  (item, [least, most] = [0, 100]) =>
  (value, path) => {
    expect(
      Array.isArray(value) && value.length >= least && value.length <= most,
      `${path} is not a list of ${least} to ${most}`,
    );
    return value.map((each, i) => item(each, `${path}[${i}]`));
  };

/** @param {number[]} range @param {(value: unknown) => boolean} [kind] */
const number = ([least, most], kind = Number.isInteger) =>
  leaf((n) => kind(n) && n >= least && n <= most, `a number from ${least} to ${most}`);

const text = leaf(
  (s) => typeof s === "string" && s.length <= mostCharacters,
  `text of at most ${mostCharacters} characters`,
);
const flag = leaf((b) => typeof b === "boolean", "true or false");
const time = leaf((s) => s === "" || (typeof s === "string" && Number.isFinite(Date.parse(`${s}Z`))), "a time");

const design = record({
  name: text,
  partition: listOf(text),
  clustering: listOf(text),
  bucket: leaf((n) => n === 0 || (Number.isInteger(n) && n in buckets), "0, 1, 24, 168 or 720"),
  shards: number(ranges.shards),
  index: text,
  compaction: leaf((name) => Object.keys(strategies).includes(name), "a compaction strategy"),
  tuning: text,
  options: text,
  commands: text,
});

const comparison = record({
  title: text,
  about: text,
  nodes: number(ranges.nodes),
  replicas: number(ranges.replicas),
  rows: number(ranges.rows),
  hours: number(ranges.hours),
  options: text,
  columns: text,
  order: text,
  time: text,
  tableOptions: text,
  commands: text,
  race: flag,
  designs: listOf(design, ranges.designs),
  questions: listOf(
    record({ name: text, where: text, from: time, to: time, limit: number(ranges.limit), everyday: flag }),
    ranges.questions,
  ),
  terms: listOf(record({ column: text, required: flag, sentinel: text })),
  plan: record({
    rate: number(ranges.rate, Number.isFinite),
    keys: number(ranges.keys),
    nodes: number(ranges.plannedNodes),
  }),
});

/** A design's tuning is a part of its table's compaction option. @param {Design} design */
function upgradeTuning({ compaction, tuning }) {
  const start = `compaction = {'class': '${strategies[compaction]}'`;
  return upgrade(`${start},${tuning}}`)
    .slice(start.length + 1, -1)
    .trimStart();
}

/** @param {Comparison} old @returns {Comparison} */
const upgraded = (old) => ({
  ...old,
  commands: upgrade(old.commands),
  designs: old.designs.map((one) => ({ ...one, commands: upgrade(one.commands), tuning: upgradeTuning(one) })),
});

/** @type {import("../../session/share/envelope.js").Format<Comparison>} */
export const format = {
  name: "ringside-comparison",
  noun: "comparison",
  version: 2,
  read: (body) => (body.version === 1 ? upgraded(comparison(body, "")) : comparison(body, "")),
};
