import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { classes } from "../../ui/format.js";
import { MenuItem } from "../../ui/Menu.jsx";
import { is } from "../../ui/spotlight.js";
import { drag } from "./drag.js";
import { flipped, inZone, moved, nudged, zoneOf, zones } from "./moves.js";

/** @import { Column } from "../../engine/types" */
/** @import { Drop } from "./drag.js" */
/** @typedef {{columns: Column[], onChange(columns: Column[]): void}} Props */

const words = {
  partition: { title: "Partition key", job: "picks the node", name: "partition-key" },
  clustering: { title: "Clustering columns", job: "sort the rows", name: "clustering-columns" },
  regular: { title: "Other columns", job: "", name: "other-columns" },
};

/** A table's columns as chips, in the three parts that a column can have. @param {Props} props */
export function Zones({ columns, onChange }) {
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [over, setOver] = useState(/** @type {Drop & {name: string} | undefined} */ (undefined));
  const lastUsed = useRef("");
  useLayoutEffect(() => {
    // A chip in another zone is another element, so the focus must be given back.
    if (document.activeElement !== document.body) return;
    const names = [...(ref.current?.querySelectorAll("button") ?? [])];
    names.find(({ name }) => name && name === lastUsed.current)?.focus({ preventScroll: true });
  }, [columns]);
  return (
    <div class="key-zones" ref={ref}>
      {zones.map((zone) => {
        const { title, job, name } = words[zone];
        const own = inZone(columns, zone);
        const others = own.filter((column) => column.name !== over?.name);
        const place = over?.zone === zone && zone !== "regular" ? over.place : undefined;
        return (
          <fieldset
            key={zone}
            class={classes("key-zone", over?.zone === zone && "over")}
            aria-label={title}
            data-zone={zone}
            data-is={name}
          >
            <p>
              <b>{title}</b> <span>{job}</span>
            </p>
            <div class="key-chips">
              {own.map((column) => (
                <Chip
                  key={column.name}
                  column={column}
                  columns={columns}
                  gap={place === undefined ? undefined : gapBeside(column, others, place)}
                  onOver={(drop) => setOver(drop && { ...drop, name: column.name })}
                  onChange={(changed) => {
                    lastUsed.current = column.name;
                    onChange(changed);
                  }}
                />
              ))}
              {own.length === 0 && <span class="key-vacancy">drag a column here</span>}
            </div>
          </fieldset>
        );
      })}
    </div>
  );
}

/** @param {Column} column @param {Column[]} others @param {number} place */
function gapBeside(column, others, place) {
  if (column === others[place]) return "before";
  return place === others.length && column === others.at(-1) ? "after" : undefined;
}

/** @param {Props & {column: Column, gap?: string, onOver(drop: Drop | undefined): void}} props `gap` is the side on
 * which a dragged chip would land */
function Chip({ column, columns, gap, onOver, onChange }) {
  const id = useId();
  const menu = useRef(/** @type {HTMLDivElement | null} */ (null));
  const { name, type, descending } = column;
  const zone = zoneOf(column);
  const own = inZone(columns, zone);
  const isOrdered = zone !== "regular";

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const by = /** @type {const} */ ({ ArrowLeft: -1, ArrowRight: 1 })[event.key];
    if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    onChange(nudged(columns, column, by));
  }

  /** @param {MouseEvent & {currentTarget: HTMLElement}} event */
  function placeMenu({ currentTarget }) {
    const { bottom, left } = currentTarget.getBoundingClientRect();
    menu.current?.style.setProperty("inset", `${bottom + 4}px auto auto min(${left}px, 100vw - 17rem)`);
  }

  return (
    <>
      <span
        class="key-chip"
        translate={false}
        data-gap={gap}
        data-is={is("chip", name)}
        onPointerDown={(event) =>
          event.button === 0 &&
          drag(event.currentTarget, event, onOver, (drop) => onChange(moved(columns, column, drop.zone, drop.place)))
        }
      >
        <button
          type="button"
          name={name}
          title={`${name} ${type}\nDrag it, click it, or press the left and right arrow keys.`}
          popovertarget={id}
          onClick={placeMenu}
          onKeyDown={onKeyDown}
        >
          {name}
        </button>
        {zone === "clustering" && (
          <button
            type="button"
            class="key-order"
            aria-label={`${name} is sorted ${descending ? "DESC" : "ASC"}. Reverse the order`}
            title="Reverse the order"
            data-is={is("order", name)}
            onClick={() => onChange(flipped(columns, column))}
          >
            {descending ? "DESC ↓" : "ASC ↑"}
          </button>
        )}
      </span>
      {/* biome-ignore lint/a11y: it only hears the clicks of the controls inside it, which the keyboard makes too */}
      <div id={id} class="menu" popover="auto" ref={menu} onClick={() => menu.current?.hidePopover()}>
        {zones
          .filter((to) => to !== zone)
          .map((to) => (
            <MenuItem key={to} onClick={() => onChange(moved(columns, column, to))}>
              Move to the {words[to].title.toLowerCase()}
            </MenuItem>
          ))}
        {isOrdered && column !== own[0] && (
          <MenuItem onClick={() => onChange(nudged(columns, column, -1))}>Move left</MenuItem>
        )}
        {isOrdered && column !== own.at(-1) && (
          <MenuItem onClick={() => onChange(nudged(columns, column, 1))}>Move right</MenuItem>
        )}
      </div>
    </>
  );
}
