// What a new key did to the rows, in words.
import { count, list } from "../../ui/format.js";

/** @import { Plan } from "../../engine/inspection" */

export const introduction =
  "Cassandra cannot change a key. When you move a column, the rows are copied to a new table.";

/** @param {Plan} plan @param {string} fate */
const counted = ({ landings }, fate) => landings.filter((landing) => landing.fate === fate).length;

/** Empty if no row is lost. @param {Plan} plan */
export function lossOf(plan) {
  const lost = counted(plan, "overwritten") + counted(plan, "keyless");
  return lost ? `${lost.toLocaleString("en")} of ${count(lost + counted(plan, "kept"), "row")} lost` : "";
}

/** @param {Plan} plan @param {Plan} [earlier] of the table that was shown before */
export function sentenceOf(plan, earlier) {
  const [kept, overwritten, keyless] = ["kept", "overwritten", "keyless"].map((fate) => counted(plan, fate));
  if (plan.table === plan.original) return `This is ${plan.original}, with its own key.`;
  const losses = [
    overwritten &&
      `Rows with the same primary key overwrite each other, so ${count(overwritten, "row is", "rows are")} lost.`,
    keyless &&
      `${count(keyless, "row has", "rows have")} no ${list(plan.missing ?? [])}, and cannot be stored under this key.`,
  ].filter(Boolean);
  if (losses.length) return losses.join(" ");
  if (earlier && lossOf(earlier)) return "Each row has its own primary key again, so none is lost.";
  const partitions = new Set(plan.landings.map(({ key }) => key).filter(Boolean)).size;
  return `The new table holds the same ${count(kept, "row")}, in ${count(partitions, "partition")}.`;
}
