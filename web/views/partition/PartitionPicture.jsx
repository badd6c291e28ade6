import "./partition.css";
import { useMemo, useRef, useState } from "preact/hooks";
import { classes, count, list } from "../../ui/format.js";
import { useMotion } from "../../ui/motion.js";
import { is } from "../../ui/spotlight.js";
import { useSize } from "../../ui/useSize.js";
import { rem } from "../cluster/layout.js";
import { requestOf } from "../cue.js";
import { keyText } from "../rows/Card.jsx";
import { heights } from "../rows/shape.js";
import { arrange, mostColumns, regularOf } from "./arrange.js";
import { Foot } from "./Foot.jsx";
import { scanOf, usePage } from "./paging.js";
import { disagrees } from "./panes.js";
import { ReplicaBox } from "./ReplicaBox.jsx";
import { useArrows } from "./useArrows.js";

/** @import { ComponentChildren } from "preact" */
/** @import { Cluster, Event, Line, Partition, Table } from "../../engine/types" */
/** @import { Cue } from "../cue.js" */
/** @import { Selection } from "./paging.js" */

/**
 * @typedef {object} Props
 * @property {Cluster} cluster
 * @property {Table} table
 * @property {Partition} partition at the moment that is shown
 * @property {Partition} [final] when the command is over, for which room is kept from the start
 * @property {Cue} cue
 * @property {Selection} selection
 * @property {(change: Selection) => void} onSelect
 * @property {(node: string) => void} [onOpenNode]
 * @property {ComponentChildren} [versions] of the selected cell
 * @property {ComponentChildren} [actions]
 */

/** One partition: its key and token, and then its replicas side by side. @param {Props} props */
export function PartitionPicture(props) {
  const { cluster, table, partition, final, cue, selection, onOpenNode, versions, actions } = props;
  const { ref: area, width, height } = useSize();
  const [wantedColumn, setFirstColumn] = useState(0);
  const regular = regularOf(table).length;
  const firstColumn = wantedColumn < regular ? wantedColumn : 0;
  // The box for a read of all replicas stays until the command is over, so that nothing else moves during a repair.
  const disagreed = useRef("");
  const answered = disagrees(partition) || (cue.phase !== "rest" && disagreed.current === partition.key);
  disagreed.current = answered ? partition.key : "";
  const room = { width, height, firstColumn };
  const last = final === partition ? undefined : final;
  const finalPlan = useMemo(() => last && arrange(table, last, room), [last, width, height, firstColumn]);
  const plan = useMemo(
    () => arrange(table, partition, { ...room, last: finalPlan }, answered),
    [partition, finalPlan, answered, width, height, firstColumn],
  );

  const items = partition.lines.map((line, index) => ({ id: line.id, line, index }));
  const heightOf = (/** @type {typeof items} */ some) => some.reduce((sum, { index }) => sum + plan.heightOf(index), 0);
  const isWhole = !partition.earlier && !partition.later && heightOf(items) <= plan.room;
  const hasFoot = !isWhole && items.length > 1 && plan.room > 5 * heights.row;
  const page = usePage(items, (some) => heightOf(some) <= plan.room - (hasFoot ? heights.foot : 0), props);
  const lines = page.items.map(({ line }) => line);
  const foot = hasFoot && heightOf(page.items) + heights.foot <= plan.room ? leftOut(page.earlier, page.later) : "";

  const ref = useMotion(
    useMemo(() => ({}), [plan, cue, lines[0]]),
    cue.phase === "rest" ? 0 : cue.ms,
  );
  const onKeyDown = useArrows(area);
  const request = requestOf(eventsOf(partition, cue.seen), table.id);
  const slice = scanOf(partition, cue.seen);
  const shared = { plan, partition, lines, foot, cue, request, selection, onOpenNode, slice: slice.lines };
  const hiddenColumns = regular - plan.shape.columns;
  const unseenReplicas = partition.replicas.length - plan.panes.flatMap(({ nodes }) => nodes).length;
  const { differsAt } = partition;
  return (
    <div class="close-up" ref={ref}>
      <KeyLine cluster={cluster} partition={partition} cue={cue} />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it hears the arrow keys of the buttons in it */}
      <div class="close-area" translate={false} ref={area} onKeyDown={onKeyDown}>
        <div
          class={classes("close-panes", !plan.titled && "untitled")}
          style={{ fontSize: rem(plan.font), "--across": plan.across }}
        >
          {width > 0 &&
            plan.panes.map((pane) => (
              <ReplicaBox
                key={pane.id}
                pane={pane}
                nodes={pane.nodes.flatMap((node) => cluster.nodes.filter(({ name }) => name === node))}
                onChoose={page.toggle}
                {...shared}
              />
            ))}
        </div>
      </div>
      {versions}
      <Foot
        partition={partition}
        page={page}
        of="rows"
        summary={<Summary partition={partition} lines={lines} slice={slice} />}
        omitted={[
          hiddenColumns > 0 && count(hiddenColumns, "more column"),
          unseenReplicas > 0 && count(unseenReplicas, "more replica"),
        ]}
      >
        {differsAt && !lines.some(({ id }) => id === differsAt) && (
          <button type="button" class="button" onClick={() => page.jump(differsAt)}>
            First difference
          </button>
        )}
        {plan.shape.columns < Math.min(regular, mostColumns) && (
          <button
            type="button"
            class="button"
            onClick={() => setFirstColumn(plan.shape.hidden ? firstColumn + plan.shape.columns : 0)}
          >
            Other columns
          </button>
        )}
        {actions}
      </Foot>
    </div>
  );
}

/** Leaves out the work on other partitions, and a replica's first read of this one if it was asked again.
 * @param {Partition} partition @param {Event[]} seen */
function eventsOf({ key }, seen) {
  const own = seen.filter((event) => !event.key || event.key === key);
  const isRead = (/** @type {Event} */ event) => event.kind === "merge" && event.key === key;
  const lastReads = new Map(own.filter(isRead).map((event) => [event.node, event]));
  return own
    .filter((event) => !isRead(event) || lastReads.get(event.node) === event)
    .flatMap((event) => (event.kind === "merge" && !event.key ? shareOfScan(event, key) : event));
}

/** What a replica's scan did in one partition. A long scan lists only its first rows, so the last partition in its list
 * has no known count. @param {Event} scan @param {string} key @returns {Event[]} */
function shareOfScan(scan, key) {
  const { examined: all = [], count = 0 } = scan;
  const live = all.filter(({ fate }) => fate !== "dead");
  const examined = all.filter((row) => row.key === key);
  if (examined.length === 0 || (live.length < count && all.at(-1)?.key === key)) return [];
  const rows = live.filter((row) => row.key === key);
  return [{ ...scan, examined, count: rows.length, kept: rows.filter(({ fate }) => fate === "kept").length }];
}

/** @param {unknown} earlier @param {unknown} later */
const leftOut = (earlier, later) => `more rows ${earlier ? "↑" : ""}${later ? "↓" : ""}`;

/** @param {Pick<Props, "cluster" | "partition" | "cue">} props */
const KeyLine = ({ cluster, partition, cue }) => (
  <p class="close-key">
    <code class="key-pill" title={partition.label} data-thing="key" data-is={is("key", ...partition.values)}>
      {keyText(partition)}
    </code>
    <span class={classes("clipped", cue.phase === "key" && "waiting")} title={partition.token} data-is="token">
      <span class="close-soft">{cluster.partitioner === "ordered" ? "sorts by its bytes, as" : "hashes to"}</span>{" "}
      <code>token {partition.token}</code>
    </span>
  </p>
);

/** @param {{partition: Partition, lines: Line[], slice: ReturnType<typeof scanOf>}} props */
function Summary({ partition, lines, slice }) {
  const { cells, slots, earlier, later, replicas } = partition;
  const behind = replicas.filter(({ differs }) => differs).map(({ node }) => node);
  if (behind.length > 0) {
    return (
      <b class="close-disagree" data-is="disagree">
        Replicas disagree: {list(behind)} {behind.length > 1 ? "are" : "is"} out of date
      </b>
    );
  }
  const liveAmong = (/** @type {Line[]} */ some) =>
    some.filter(({ kind, visible }) => kind === "row" && visible).length;
  const stored = lines.filter(({ kind }) => kind === "row").length;
  const [live, spanned] = [liveAmong(lines), liveAmong(slice.lines)];
  const isWhole = !earlier && !later && lines.length === partition.lines.length;
  const rows =
    live < stored
      ? `${count(live, "live row")} and ${count(stored - live, "deleted or expired row")}`
      : count(live, "row");
  return (
    <span data-is="facts">
      {slice.count === undefined ? (
        (isWhole ? "" : "Shown here: ") + rows
      ) : (
        <b>The query read {count(slice.count, "row")}</b>
      )}
      {slice.count !== undefined && slice.count < spanned && ` of the ${spanned} beside the bar`}
      {isWhole &&
        slots > 0 &&
        ` · ${cells} of ${count(slots, "cell")} ${cells === 1 || slots === 1 ? "holds" : "hold"} a value`}
    </span>
  );
}
