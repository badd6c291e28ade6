import "./cluster.css";
import { useMemo, useRef } from "preact/hooks";
import { classes, count } from "../../ui/format.js";
import { useMotion } from "../../ui/motion.js";
import { is } from "../../ui/spotlight.js";
import { useSize } from "../../ui/useSize.js";
import { requestOf } from "../cue.js";
import { shapeOf } from "../rows/shape.js";
import { circleIn, middle } from "./geometry.js";
import { arrange, placed, rem } from "./layout.js";
import { NodeBox } from "./NodeBox.jsx";
import { Ring } from "./Ring.jsx";
import { Router, remainderOf } from "./Router.jsx";
import { Streams } from "./Streams.jsx";
import { Travellers, useReturningRows, Wires } from "./Traffic.jsx";

/** @import { Node, Result, Scene, Spread } from "../../engine/types" */
/** @import { Cue, Request } from "../cue.js" */
/** @import { Layout, Rect } from "./layout.js" */
/** @import { Context } from "./NodeBox.jsx" */

/**
 * @typedef {object} Props
 * @property {Scene} scene the engine's state at the moment that is shown
 * @property {Scene} final its state when the command is over, for which room is kept from the start
 * @property {Cue} cue
 * @property {boolean} [showsKey] whether the router shows the scene's key even when the command did not route it
 * @property {boolean} [showsQueues] whether to draw the load that traffic has put on the nodes
 * @property {boolean} [flowing] whether traffic is playing
 * @property {boolean} [totals] whether nodes show their load in place of their partitions
 * @property {boolean} [steady] whether the nodes keep their places, so that rows can be followed between them
 * @property {(network: import("./Traffic.jsx").Network) => import("preact").ComponentChildren} [overlay]
 * @property {Context["overwritten"]} [overwritten]
 * @property {Context["onOpenNode"]} [onOpenNode]
 * @property {Context["onOpenPartition"]} [onOpenPartition]
 */

const noShape = { tracks: [], hidden: 0, width: 9 };

/** @param {Spread} spread */
const entriesOf = ({ holdings }) => holdings.flatMap(({ cards }) => cards.flatMap(({ entries = [] }) => entries));

/** Nodes that hold partitions that hold rows, round the router that ties keys to them. @param {Props} props */
export function ClusterPicture(props) {
  const { ref, width, height } = useSize();
  return (
    <div class="cluster-picture" translate={false} ref={ref}>
      {width > 0 && height > 0 && <Drawing {...props} width={width} height={height} />}
    </div>
  );
}

/** The final scene, unless it has other nodes or tables than the one on show. @param {Props} props */
function sizedFor({ scene, final }) {
  const outline = (/** @type {Scene} */ { cluster, spreads }) =>
    String([cluster.nodes.map(({ name }) => name), spreads.map(({ table }) => table.id)]);
  return outline(scene) === outline(final) ? final : scene;
}

/** @param {Props & {width: number, height: number}} props */
function Drawing(props) {
  const { scene, cue, width, height, totals = false, overwritten, onOpenNode, onOpenPartition } = props;
  const sized = sizedFor(props);
  const queues = props.showsQueues ? scene.traffic?.queues : undefined;
  const previous = useRef(/** @type {Layout | undefined} */ (undefined));
  // Nodes that must change sides wait for the first beat, in which they can be seen to move.
  const waits = cue.phase === "before";
  const { layout, shapes } = useMemo(() => {
    const shapes = sized.spreads.map((spread) => shapeOf(spread.table, entriesOf(spread)));
    // Under traffic, a layout that followed the contents would keep moving the nodes.
    const contents = sized.spreads.map((spread, i) =>
      totals || queues ? {} : { spread, shape: shapes[i], chosen: sized.query.key },
    );
    const like = props.steady || waits ? previous.current : undefined;
    return { shapes, layout: arrange(width, height, sized.cluster.nodes, contents.length ? contents : [{}], like) };
  }, [sized, width, height, totals, Boolean(queues), waits]);
  previous.current = layout;
  const lanes = layout.lanes.map((lane, i) => laneOf(scene.spreads[i], cue, lane));
  const cause = useMemo(() => ({}), [scene, layout, cue]);
  // The ring follows a new size at once, so the nodes do too.
  const causeOfSize = useMemo(() => cause, [width, height]);
  const ref = useMotion(cause, cause === causeOfSize ? 0 : cue.ms, cue.phase === "rest");
  const active = lanes.find(({ result }) => result && result === cue.result) ?? lanes[0];
  const routed = routedBy(active.request, props);
  // Two tables share one scale, so that their bars can be compared.
  const holdings = scene.spreads.flatMap((spread) => spread.holdings);
  const most = {
    rows: Math.max(1, ...holdings.flatMap(({ cards }) => cards.map(({ rows }) => rows.count))),
    bytes: Math.max(1, ...holdings.map(({ bytes }) => bytes)),
  };
  useReturningRows(ref, cue, active.request);
  return (
    <div class="cluster-drawing" ref={ref} style={{ fontSize: rem(layout.font) }}>
      {lanes.map(({ spread, request, result, head, boxes }, i) => {
        const cards = spread?.holdings.flatMap((holding) => holding.cards) ?? [];
        const chosen = lanes[i] === active && spread?.table.id === scene.query.table ? routed?.key : undefined;
        const shared = {
          font: layout.font,
          totals,
          overwritten,
          onOpenNode,
          onOpenPartition,
          live: Boolean(queues),
          holdsAnything: cards.length > 0,
        };
        const context = {
          ...shared,
          table: spread?.table.id ?? "",
          shape: shapes[i] ?? noShape,
          request,
          most,
          chosen,
        };
        return [
          head && spread && (
            <LaneHead
              key={i}
              rect={head}
              spread={spread}
              result={result === cue.result && cue.phase !== "rest" ? undefined : result}
            />
          ),
          ...scene.cluster.nodes.map((node, n) => (
            <NodeBox
              key={`${i} ${node.name}`}
              node={node}
              rect={/** @type {Rect} */ (boxes.get(node.name))}
              holding={spread?.holdings[n]}
              queue={queues?.[n]}
              tags={head ? [] : tagsOf(node, props, request, Boolean(routed))}
              context={context}
            />
          )),
        ];
      })}
      <Routing
        {...props}
        routed={routed}
        layout={layout}
        lane={active}
        shape={shapes[lanes.indexOf(active)] ?? noShape}
      />
    </div>
  );
}

/** A table keeps the marks of its last read while the other table is being read.
 * @param {Spread | undefined} spread @param {Cue} cue @param {Layout["lanes"][0]} lane */
function laneOf(spread, cue, lane) {
  const table = spread?.table.id ?? "";
  const isAbout = (/** @type {Result | undefined} */ result) => result?.focus?.table === table;
  const earlier = lane.head && !isAbout(cue.result) ? cue.reads.find(isAbout) : undefined;
  const result = earlier ?? (isAbout(cue.result) ? cue.result : undefined);
  return { ...lane, spread, result, request: requestOf(earlier?.events ?? cue.seen, table) };
}

/** The partition whose key the router is working on. @param {Request} request @param {Props} props */
function routedBy({ route, sweeps, transfers }, { scene, cue, showsKey }) {
  if (sweeps.length > 0) return undefined;
  const routesLater = cue.result?.events?.some(({ kind }) => kind === "route" || kind === "sweep");
  const isIdle = transfers.length === 0 && (cue.phase === "rest" || !routesLater);
  return route || (showsKey && isIdle) ? scene.partition : undefined;
}

/** @param {Node} node @param {Props} props @param {Request} request @param {boolean} hasKey */
function tagsOf(node, { scene: { cluster, table }, showsQueues }, request, hasKey) {
  const teaching = cluster.partitioner === "sha256-mod";
  const differs = (/** @type {"dc" | "rack"} */ part) => cluster.nodes.some((other) => other[part] !== node[part]);
  const routing = request.route ?? request.sweeps[0];
  // The teaching router with one copy is where newcomers start, before they have heard of a coordinator.
  const introductory = teaching && table?.copies === 1;
  // Traffic comes in through every node.
  const usual = table && node.coordinator && !showsQueues;
  return [
    !introductory && (routing ? routing.node === node.name : usual) && "coordinator",
    teaching && hasKey && `remainder ${remainderOf(cluster, node.name)}`,
    differs("dc") && node.dc,
    differs("rack") && node.rack,
  ].filter((tag) => typeof tag === "string");
}

/** @param {{rect: Rect, spread: Spread, result?: Result}} props */
function LaneHead({ rect, spread: { table }, result }) {
  const key = table.columns.filter(({ role }) => role === "partition").map(({ name }) => name);
  const stats = result?.ok ? result.stats : undefined;
  return (
    <p class="lane-head" style={placed(rect)} data-is={is("table", table.name)}>
      <span class="clipped">
        <b>{table.name}</b> has the partition key <code>({key.join(", ")})</code>
      </span>
      {stats && (
        <b data-is="cost">{`${count(stats.partitions, "partition")} · ${count(stats.nodes.length, "node")}`}</b>
      )}
    </p>
  );
}

/** @param {number} ms */
const beatOf = (ms) => ({ "--beat": `${ms * 0.6}ms` });

/** The router, and all that passes between it and the nodes.
 * @param {Props & {width: number, height: number, layout: Layout, lane: ReturnType<typeof laneOf>,
 *   shape: Context["shape"], routed: Scene["partition"]}} props */
function Routing({
  scene: { cluster, traffic },
  cue,
  showsQueues,
  flowing,
  routed,
  width,
  height,
  layout,
  lane,
  shape,
  overlay,
}) {
  const { request, boxes } = lane;
  const { hub, strip } = layout;
  const scanning = request.sweeps.length > 0;
  const found = cue.phase === "key" || cue.phase === "token" ? undefined : routed;
  const circle = hub && cluster.partitioner !== "sha256-mod" ? circleIn(hub) : undefined;
  const side = circle ? circle.inner * 1.8 : Math.min((hub?.width ?? 0) - 56, layout.font * 14.5);
  const source = middle(hub ?? strip ?? lane.head ?? { x: 0, y: 0, width, height });
  const rect = strip ?? (hub && { x: source[0] - side / 2, y: source[1] - side / 2, width: side, height: side });
  const network = { boxes, source, fromAbove: !hub, circle, reach: side / 2, cluster, found };
  // A change to the length of a beat restyles everything inside, so the ring hears of it only when it has to move.
  const ringMs = useMemo(() => cue.ms, [found?.key, request.sweeps.length, cue.ms === 0]);
  const ring = useMemo(
    () => circle && <Ring cluster={cluster} circle={circle} found={found} sweeps={request.sweeps} />,
    [cluster, hub, found, request.sweeps.length, request.sweeps.at(-1)],
  );
  return (
    <div style={beatOf(cue.ms)}>
      {hub && (
        <svg
          class={classes("cluster-wires", flowing && "flowing")}
          style={beatOf(ringMs)}
          viewBox={`0 0 ${width} ${height}`}
          role="img"
          aria-label={describe(cluster, found)}
        >
          {showsQueues && traffic?.queues && (flowing || !routed) && (
            <Streams nodes={cluster.nodes} queues={traffic.queues} {...network} reach={circle?.outer ?? side / 2} />
          )}
          <Wires network={network} request={request} />
          {ring}
        </svg>
      )}
      {rect && <Router rect={rect} line={!hub} cluster={cluster} routed={routed} scanning={scanning} cue={cue} />}
      <Travellers network={network} cue={cue} shape={shape} font={layout.font} />
      {overlay?.(network)}
    </div>
  );
}

/** @param {Scene["cluster"]} cluster @param {Scene["partition"]} partition */
function describe({ partitioner, arcs }, partition) {
  const router =
    partitioner === "sha256-mod"
      ? "The way from a key to its node."
      : `A ring of ${count(arcs.length, "token range")}.`;
  if (!partition) return router;
  const replicas = partition.replicas.map(({ node }) => node).join(", ");
  return `${router} ${partition.label} has token ${partition.token}, on ${replicas}.`;
}
