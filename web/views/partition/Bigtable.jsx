import "./partition.css";
import { useMemo } from "preact/hooks";
import { count, shorten } from "../../ui/format.js";
import { is } from "../../ui/spotlight.js";
import { useSize } from "../../ui/useSize.js";
import { rem } from "../cluster/layout.js";
import { keyText } from "../rows/Card.jsx";
import { Value } from "../rows/Row.jsx";
import { brief, monoWidth } from "../rows/shape.js";
import { Foot } from "./Foot.jsx";
import { usePage } from "./paging.js";
import { cellPiece, pieceWidth, stampPieces } from "./pieces.js";
import { useArrows } from "./useArrows.js";

/** @import { Line } from "../../engine/types" */
/** @import { Props } from "./PartitionPicture.jsx" */
/** @import { Piece } from "./pieces.js" */
/** @typedef {{id: string, line: Line, name: string, column?: string, versions: Piece[]}} Qualifier */

const fonts = [24, 22, 20, 18, 16, 14];
const mostVersions = 3;
/** In em, as partition.css draws them. */
const [frameHeight, frameWidth, gap, nameHeight, versionHeight, leastWidth] = [2.7, 1, 0.4, 1.9, 2.7, 8.6];

/** A line's cells, gathered by qualifier. Its own tombstone or marker has no column. @param {Line} line */
function qualifiersOf(line) {
  /** @type {Map<string, Qualifier>} */
  const found = new Map();
  const cells = line.cells.map((cell) => cellPiece(cell.value ? { ...cell, path: undefined } : cell));
  const paths = new Map(cells.map((piece, i) => [piece, line.cells[i].path]));
  for (const piece of [...stampPieces(line), ...cells]) {
    const { column } = piece;
    const name = [...line.values.map(brief), column, paths.get(piece)].filter((part) => part !== undefined).join(":");
    if (!found.has(name)) found.set(name, { id: `${line.id} ${name}`, line, name, column, versions: [] });
    found.get(name)?.versions.push(piece);
  }
  return [...found.values()];
}

/** @param {Qualifier} qualifier @param {number} room */
const widthOf = ({ name, versions }, room) =>
  Math.min(Math.max(leastWidth, monoWidth(name), ...versions.map(pieceWidth)) + 0.7, 26, room - frameWidth);

/** Whether qualifiers fit when they wrap as words do. @param {Qualifier[]} some @param {number} width
 * @param {number} height */
function fitIn(some, width, height) {
  let [left, above, tallest] = [0, frameHeight - 2 * gap, 0];
  for (const qualifier of some) {
    const own = widthOf(qualifier, width);
    if (own > left) [left, above, tallest] = [width - frameWidth, above + tallest + gap, 0];
    left -= own + gap;
    tallest = Math.max(tallest, nameHeight + Math.min(qualifier.versions.length, mostVersions) * versionHeight);
    if (above + tallest > height) return false;
  }
  return true;
}

/** The partition as one wide row, whose qualifiers are its clustering values and column names. @param {Props} props */
export function Bigtable(props) {
  const { table, partition, selection, versions, actions } = props;
  const { ref, width, height } = useSize();
  const all = useMemo(() => partition.lines.flatMap(qualifiersOf), [partition]);
  const font = fonts.find((size) => fitIn(all, width / size, height / size)) ?? (height < 170 ? 12 : 14);
  const page = usePage(all, (some) => fitIn(some, width / font, height / font), props);
  const onKeyDown = useArrows(ref);
  const isWhole = !page.earlier && !page.later;
  return (
    <div class="close-up">
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it hears the arrow keys of the buttons in it */}
      <div class="close-area" translate={false} ref={ref} onKeyDown={onKeyDown}>
        <div class="bigtable-row" style={{ fontSize: rem(font) }} data-is={is("partition", ...partition.values)}>
          <p>
            <span class="close-soft">row key</span>
            <code class="key-pill" title={partition.label} data-is={is("key", ...partition.values)}>
              {keyText(partition)}
            </code>
            <span class="close-soft">family</span>
            <code class="clipped" data-is="family">
              {table.name}
            </code>
          </p>
          {page.items.map((qualifier) => (
            <Tile
              key={qualifier.id}
              qualifier={qualifier}
              width={widthOf(qualifier, width / font)}
              selected={selection.row === qualifier.line.id && selection.column === qualifier.column}
              onChoose={() => page.toggle(qualifier.line.id, qualifier.column)}
            />
          ))}
        </div>
      </div>
      {versions}
      <Foot
        partition={partition}
        page={page}
        of="qualifiers"
        summary={`One row, ${count(page.items.length, "qualifier")}${isWhole ? "" : " shown"}, newest version first`}
        omitted={[partition.lines.some(({ moreColumns }) => moreColumns) && "later columns"]}
      >
        {actions}
      </Foot>
    </div>
  );
}

/** @param {{qualifier: Qualifier, width: number, selected: boolean, onChoose(): void}} props */
const Tile = ({ qualifier: { line, name, column, versions }, width, selected, onChoose }) => (
  <button
    type="button"
    class="close-box qualifier"
    style={{ width: `${width}em` }}
    tabIndex={-1}
    aria-pressed={selected}
    data-is={is("qualifier", column, ...line.values)}
    onClick={onChoose}
  >
    <code title={name}>{shorten(name, 80)}</code>
    {versions.slice(0, mostVersions).map(({ cell, text, note }, i) => {
      const more =
        i === mostVersions - 1 && versions.length > mostVersions && `+${versions.length - mostVersions} older`;
      return (
        cell && [
          <Value key={i} cell={cell} text={text} note={more || note} words={line.values} />,
          <small key={`at ${i}`} data-is="timestamp">{`@${cell.timestamp}`}</small>,
        ]
      );
    })}
  </button>
);
