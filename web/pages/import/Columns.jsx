import { useState } from "preact/hooks";

/** @import { Column, Edit, Role, Tally } from "./types" */

/** More would keep the page from answering. */
const columnsAtOnce = 40;
const other = "other…";
const types = [
  ..."text int bigint double decimal boolean date time timestamp uuid timeuuid inet blob duration".split(" "),
  ..."ascii tinyint smallint varint float list<text> set<text>".split(" "),
  "map<text, text>",
];

/** @type {Record<Role, string>} */
const roles = {
  partition: "Partition key",
  clustering: "Clustering ↑",
  descending: "Clustering ↓",
  regular: "Not in the key",
  skipped: "Leave out",
};

/** `stored` has each column's first values as the rehearsal stored them, under the types that the student chose.
 * @param {{columns: Column[], stored: Tally["examples"], onEdit(index: number, edit: Edit): void}} props */
export function Columns({ columns, stored, onEdit }) {
  const [shown, setShown] = useState(columnsAtOnce);
  const picked = Math.max(0, ...columns.map(({ picked }) => picked)) + 1;
  return (
    <ul class="import-columns" aria-label="Columns">
      {columns.slice(0, shown).map((column, i) => (
        <li key={i} class={`role-${column.role}`}>
          <NameInput label={`Name of column ${i + 1}`} name={column.name} onChange={(name) => onEdit(i, { name })} />
          <TypeInput column={column} onChange={(type) => onEdit(i, { type })} />
          <select
            aria-label={`Role of ${column.name}`}
            value={column.role}
            onChange={({ currentTarget }) => onEdit(i, { role: /** @type {Role} */ (currentTarget.value), picked })}
          >
            {Object.entries(roles).map(([role, label]) => (
              <option key={role} value={role}>
                {label}
              </option>
            ))}
          </select>
          <p class="quiet">
            <span class="clipped" translate={false}>
              {(stored?.[i] ?? column.examples)?.join(" · ")}
            </span>
            {column.distinct.toLocaleString("en")} distinct
            {column.empty > 0 && `, ${column.empty.toLocaleString("en")} empty`}
          </p>
        </li>
      ))}
      {shown < columns.length && (
        <li>
          <button type="button" class="button" onClick={() => setShown(shown + columnsAtOnce)}>
            More columns
          </button>
        </li>
      )}
    </ul>
  );
}

/** Text that counts once the student leaves it, and survives redrawing until then.
 * @param {{label: string, name: string, onChange(name: string): void}} props */
export function NameInput({ label, name, onChange }) {
  const [draft, setDraft] = useState(/** @type {string | undefined} */ (undefined));
  return (
    <input
      type="text"
      aria-label={label}
      spellcheck={false}
      value={draft ?? name}
      onInput={({ currentTarget }) => setDraft(currentTarget.value)}
      onChange={({ currentTarget }) => {
        onChange(currentTarget.value);
        setDraft(undefined);
      }}
    />
  );
}

/** @param {{column: Column, onChange(type: string): void}} props */
function TypeInput({ column: { name, type, guessed }, onChange }) {
  const [typing, setTyping] = useState(false);
  const label = `Type of ${name}`;
  if (typing) return <NameInput label={label} name={type} onChange={(typed) => onChange(typed.trim() || guessed)} />;
  return (
    <select
      aria-label={label}
      class="type"
      value={type}
      onChange={({ currentTarget: { value } }) => (value === other ? setTyping(true) : onChange(value))}
    >
      {[...new Set([guessed, type, ...types, other])].map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}
