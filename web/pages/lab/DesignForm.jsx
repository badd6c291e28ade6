import { buckets, columnNames, nameOf } from "./columns.js";
import { ranges } from "./format.js";
import { ChoiceField, NumberField, TextField } from "./parts.jsx";
import { laps, setUp, strategies } from "./script.js";
import { comparison, designsWith, editDesign, editWithUndo } from "./state.js";

/** @import { Design } from "./types" */

/** @param {{design: Design, index: number}} props */
export function DesignForm({ design, index }) {
  const { designs } = comparison.value;
  const names = columnNames(comparison.value);
  const change = (/** @type {Partial<Design>} */ fields) => editDesign(index, fields);
  /** @param {string} label @param {"name" | "tuning" | "options" | "commands"} field */
  const text = (label, field) => (
    <TextField wide label={label} value={design[field]} onChange={(value) => change({ [field]: value })} />
  );
  const remove = () =>
    editWithUndo(`The design "${design.name}" was removed.`, { designs: designs.filter((_, i) => i !== index) });
  /** @param {string} compaction */
  function chooseStrategy(compaction) {
    if (!design.tuning) return change({ compaction });
    const text = `The options of ${design.compaction} compaction were cleared.`;
    editWithUndo(text, designsWith(index, { compaction, tuning: "" }));
  }
  return (
    <div class="lab-form">
      {text("Name", "name")}
      <KeyPicker design={design} names={names} change={change} />
      <ChoiceField
        label="Time bucket"
        value={design.bucket}
        options={[["0", "none"], ...Object.entries(buckets)]}
        onChange={(hours) => change({ bucket: Number(hours) })}
      />
      <NumberField
        label="Shards"
        value={design.shards}
        range={ranges.shards}
        onChange={(shards) => change({ shards })}
      />
      <ChoiceField
        label="Index (SAI)"
        value={design.index}
        options={[["", "none"], ...names.map((name) => [name])]}
        onChange={(name) => change({ index: name })}
      />
      <ChoiceField
        label="Compaction"
        value={design.compaction}
        options={Object.keys(strategies).map((name) => [name])}
        onChange={chooseStrategy}
      />
      <details class="whole">
        <summary>More options, and the commands of this design</summary>
        {text("Compaction options", "tuning")}
        {text("More options for sim generate", "options")}
        {text("Commands after CREATE TABLE", "commands")}
        <pre>{[setUp(comparison.value, design), ...laps(comparison.value, design)].join("\n")}</pre>
      </details>
      {designs.length > ranges.designs[0] && (
        <button type="button" class="button" onClick={remove}>
          Remove
        </button>
      )}
    </div>
  );
}

/** A column joins the end of a key when it is clicked. @param {{design: Design, names: string[], change(fields: Partial<Design>): void}} props */
function KeyPicker({ design: { partition, clustering }, names, change }) {
  /** @param {string[]} key @param {string} name */
  const without = (key, name) => key.filter((column) => nameOf(column) !== name);
  /** @param {string} name */
  const togglePartition = (name) =>
    change({
      partition: partition.includes(name) ? without(partition, name) : [...partition, name],
      clustering: without(clustering, name),
    });
  /** Ascending, then descending, then out. @param {string} name */
  function cycleClustering(name) {
    let next = [...clustering, name];
    if (clustering.includes(name)) next = clustering.map((column) => (column === name ? `${name} DESC` : column));
    else if (clustering.includes(`${name} DESC`)) next = without(clustering, name);
    change({ clustering: next, partition: without(partition, name) });
  }
  /** @param {string} legend @param {string[]} key @param {(name: string) => void} onPick @param {string} up */
  const picker = (legend, key, onPick, up) => (
    <fieldset class="whole column-picker">
      <legend class="quiet">{legend}</legend>
      {[...new Set([...names, ...key.map(nameOf)])].map((name) => {
        const column = key.find((other) => nameOf(other) === name);
        return (
          <button
            translate={false}
            key={name}
            type="button"
            aria-pressed={Boolean(column)}
            onClick={() => onPick(name)}
          >
            {name}
            {column && (column === name ? up : " ↓")}
          </button>
        );
      })}
    </fieldset>
  );
  return (
    <>
      {picker("Partition key", partition, togglePartition, "")}
      {picker("Clustering columns, in the order that you click them", clustering, cycleClustering, " ↑")}
    </>
  );
}
