import { useState } from "preact/hooks";
import { count, shorten } from "../../ui/format.js";
import { useSecondPass } from "../../ui/useSecondPass.js";
import { LongText } from "./LongText.jsx";
import { mostCharacters, mostColumns, windowOf } from "./window.js";

/** The share of a page that is in sight, and so is drawn first. */
const inSight = 0.12;

/** @param {{result: import("../../engine/types").Result, counted: boolean}} props `counted` if the heading says how
 * many rows there are */
export function Rows({ result: { columns = [], rows = [], expanded }, counted }) {
  const [pages, setPages] = useState(1);
  const [first, setFirst] = useState(0);
  const isLong = windowOf(rows, 0, 3 * inSight).length < rows.length;
  const wanted = windowOf(rows, first, pages);
  const shown = useSecondPass(rows, isLong) ? wanted : windowOf(rows, first, inSight);
  const named = columns.slice(first, first + mostColumns);
  const heading = (/** @type {number} */ i, /** @type {"row" | "col"} */ scope) => (
    <th key={i} scope={scope} title={shorten(named[i].type, mostCharacters)}>
      {shorten(named[i].name, mostCharacters)}
    </th>
  );
  const value = (/** @type {string | null} */ text, /** @type {number} */ i) => (
    <td key={first + i} class={text === null ? "null" : undefined}>
      {text && text.length > mostCharacters ? <LongText text={text} most={mostCharacters} /> : (text ?? "null")}
    </td>
  );
  return (
    <>
      {columns.length > mostColumns && <ColumnPager first={first} total={columns.length} onMove={setFirst} />}
      <table class="rows" translate={false}>
        {expanded ? (
          shown.map((row, r) => (
            <tbody key={r}>
              {row.map((text, i) => (
                <tr key={i}>
                  {heading(i, "row")}
                  {value(text, i)}
                </tr>
              ))}
            </tbody>
          ))
        ) : (
          <>
            <thead>
              <tr>{named.map((_, i) => heading(i, "col"))}</tr>
            </thead>
            <tbody>
              {shown.map((row, r) => (
                <tr key={r}>{row.map(value)}</tr>
              ))}
            </tbody>
          </>
        )}
      </table>
      {rows.length > wanted.length ? (
        <>
          <span class="quiet">
            The first {wanted.length.toLocaleString("en")} of {count(rows.length, "row")}{" "}
          </span>
          <button type="button" class="button" onClick={() => setPages(pages + 1)}>
            Show more
          </button>
        </>
      ) : (
        !counted && <span class="quiet">{count(rows.length, "row")} </span>
      )}
    </>
  );
}

/** @param {{first: number, total: number, onMove: (first: number) => void}} props */
function ColumnPager({ first, total, onMove }) {
  const end = Math.min(first + mostColumns, total);
  return (
    <p class="column-pager">
      <span class="quiet">
        Columns {(first + 1).toLocaleString("en")} to {end.toLocaleString("en")} of {total.toLocaleString("en")}
      </span>
      <button type="button" class="button" disabled={first === 0} onClick={() => onMove(first - mostColumns)}>
        Earlier columns
      </button>
      <button type="button" class="button" disabled={end === total} onClick={() => onMove(end)}>
        Later columns
      </button>
    </p>
  );
}
