import { count, list } from "../../ui/format.js";
import { useSize } from "../../ui/useSize.js";
import { placed, rem } from "../cluster/layout.js";
import { NodeBox } from "../cluster/NodeBox.jsx";
import { wantedHeight } from "../cluster/pack.js";
import { requestOf } from "../cue.js";
import { monoWidth, shapeOf } from "../rows/shape.js";
import { ClientBox, isRoute } from "./ClientBox.jsx";
import { Messages } from "./Messages.jsx";
import { clientColour, clientsOf, mostClients, requestsOf, statementOf } from "./turns.js";

/** @import { Flight, Result, Scene } from "../../engine/types" */
/** @import { Rect } from "../cluster/layout.js" */
/** @import { Cue } from "../cue.js" */
/** @import { Choosing, Way } from "./Messages.jsx" */

/**
 * @typedef {object} Props
 * @property {Scene} scene the engine's state at the moment that is shown
 * @property {Scene} final its state after the race, for which room is kept from the start
 * @property {Cue} cue
 * @property {Result} race
 * @property {Choosing} choosing
 * @property {(node: string) => void} onOpenNode
 * @property {(key: string, node: string, table: string) => void} onOpenPartition
 */

const [mostNodes, gap, noteHeight] = [6, 8, 16];
/** The heights of a client's heading and of each command with one line of code, in em.
 * race.css draws to the same lengths. */
const heights = { head: 2.1, turn: 2.9, codeLine: 1.2, foot: 0.5, wires: 6, node: 7.7 };

/** Clients above, nodes below, and their messages between them. @param {Props} props */
export function RacePicture(props) {
  const { ref, width, height } = useSize();
  return (
    <div class="cluster-picture" translate={false} ref={ref}>
      {width > 0 && height > 0 && <Drawing {...props} width={width} height={height} />}
    </div>
  );
}

/** Boxes of one size, side by side. @param {string[]} names @param {Omit<Rect, "x">} area */
function inRow(names, { y, width, height }) {
  const each = (width - gap * (names.length - 1)) / names.length;
  return new Map(names.map((name, i) => [name, { x: i * (each + gap), y, width: each, height }]));
}

/** @param {Props & {width: number, height: number}} props */
function arrange({ final, race, width, height }) {
  const everyClient = clientsOf(race);
  const clients = everyClient.slice(0, Math.min(mostClients, Math.max(Math.floor(width / 160), 2)));
  const everyNode = final.cluster.nodes.map(({ name }) => name);
  const asked = new Set(requestsOf(race).flatMap(({ stats }) => stats?.nodes ?? []));
  const nodes = everyNode.filter((name) => asked.has(name) || asked.size === 0).slice(0, mostNodes);
  const font = Math.min(Math.max(Math.floor(Math.min(width / 60, height / 23)), 12), 18);
  const most = Math.max(...clients.map((name) => turnsOf(race, name).length), 1);
  const spare = height / font - heights.head - heights.wires - heights.node;
  const lines = Math.min(Math.max(Math.floor(spare / heights.turn), 1), most, 3);
  // The end of a statement has its condition, so a long one gets more lines where there is room.
  const longest = Math.max(...requestsOf(race).map((request) => statementOf(request).length), 1);
  const needed = Math.ceil((monoWidth("x") * (longest + 4) * font * clients.length) / width);
  const codeLines = Math.min(needed, 1 + Math.max(Math.floor((spare / lines - heights.turn) / heights.codeLine), 0), 3);
  const turnHeight = heights.turn + (codeLines - 1) * heights.codeLine;
  const clientHeight = (heights.head + lines * turnHeight + heights.foot) * font;
  const wanted = Math.max(...(final.spreads[0]?.holdings ?? []).map(wantedHeight), heights.node) * font;
  const nodeHeight = Math.min(wanted, Math.max(height - clientHeight - 10 * font, heights.node * font), height * 0.45);
  const undrawn = everyNode.filter((name) => !nodes.includes(name));
  const note = noteOf(race, clients, everyClient.length - clients.length, undrawn);
  return {
    font,
    lines,
    codeLines,
    note,
    clients: inRow(clients, { y: 0, width, height: clientHeight }),
    nodes: inRow(nodes, { y: height - nodeHeight - (note ? noteHeight : 0), width, height: nodeHeight }),
  };
}

/** What has no box of its own. A coordinator is not missing, because its client's box stands for it.
 * @param {Result} race @param {string[]} clients @param {number} moreClients @param {string[]} undrawn nodes */
function noteOf({ events = [] }, clients, moreClients, undrawn) {
  const routes = events.filter((event) => isRoute(event) && clients.includes(event.client ?? ""));
  const others = undrawn.filter((name) => !routes.some(({ node }) => node === name));
  const leftOut = [moreClients > 0 && count(moreClients, "more client"), list(others)].filter(Boolean);
  if (leftOut.length > 0) return `Not drawn: ${leftOut.join("; ")}`;
  return undrawn.length > 0 ? "A client's box also represents its coordinator." : "";
}

/** Whether a message that is travelling at the time `now` is held further on its way.
 * @param {Result} race @param {number} now @param {Flight} flight */
const willBeHeld = ({ events = [] }, now, { client, verb, from, to, due_us }) =>
  events.some(
    (event) =>
      event.kind === "hold" &&
      (event.at_us ?? 0) >= now &&
      (event.at_us ?? 0) <= now + due_us &&
      [event.client, event.verb, event.node, event.to].join() === [client, verb, from, to].join(),
  );

/** @param {Result} race @param {string} client */
const turnsOf = (race, client) => requestsOf(race).filter(({ turn }) => turn.client === client);

/** @param {Props & {width: number, height: number}} props */
function Drawing(props) {
  const { scene, final, cue, race, choosing, width, height, onOpenNode, onOpenPartition } = props;
  const { font, lines, codeLines, note, clients, nodes } = arrange(props);
  const [clientNames, nodeNames] = [[...clients.keys()], [...nodes.keys()]];
  const now = cue.race?.at ?? (cue.phase === "rest" ? Number.POSITIVE_INFINITY : -1);
  /** Each pair of a client and a node has a wire of its own. @type {Way} */
  const way = ({ client = "", node }) => {
    const [from, to] = [clients.get(client), nodes.get(node)];
    if (!from || !to) return undefined;
    const along = (/** @type {Rect} */ box, /** @type {string[]} */ names, /** @type {string} */ name) =>
      box.x + (box.width * (names.indexOf(name) + 0.5)) / names.length;
    return [
      [along(from, nodeNames, node), from.height],
      [along(to, clientNames, client), to.y],
    ];
  };
  const [spread, sized] = [scene.spreads[0], final.spreads[0] ?? scene.spreads[0]];
  const entries = [sized, spread].flatMap((one) => one?.holdings ?? []).flatMap(({ cards }) => cards);
  const table = spread?.table.id ?? "";
  const context = {
    table,
    font,
    shape: spread
      ? shapeOf(
          spread.table,
          entries.flatMap((card) => card.entries ?? []),
        )
      : { tracks: [], hidden: 0, width: 9 },
    // Several requests overlap, so a node marks only the rows that it has just written or read.
    request: { ...requestOf(cue.now, table), parts: new Map() },
    most: { rows: Math.max(1, ...entries.map(({ rows }) => rows.count)), bytes: Number.POSITIVE_INFINITY },
    totals: false,
    holdsAnything: entries.length > 0,
    chosen: scene.query.key,
    onOpenNode,
    onOpenPartition,
  };
  return (
    <div class="cluster-drawing" style={{ fontSize: rem(font), "--code-lines": codeLines }}>
      <svg class="cluster-wires" viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
        {clientNames.flatMap((client) =>
          nodeNames.map((node) => (
            <path
              key={`${client} ${node}`}
              class="race-wire"
              style={clientColour(clientNames, client)}
              d={`M${way({ client, node, verb: "" })?.join("L")}`}
            />
          )),
        )}
      </svg>
      {[...clients].map(([name, rect]) => (
        <ClientBox
          key={name}
          {...{ name, now, lines }}
          style={{ ...placed(rect), ...clientColour(clientNames, name) }}
          turns={turnsOf(race, name)}
          seen={cue.seen}
          flights={scene.cluster.messages ?? []}
        />
      ))}
      {scene.cluster.nodes.map((node, i) => {
        const rect = nodes.get(node.name);
        const box = { node, holding: spread?.holdings[i], tags: promisesOf(node.name, cue), context };
        return rect && <NodeBox key={node.name} rect={rect} {...box} />;
      })}
      {note && <small class="race-left-out">{note}</small>}
      <Messages
        flights={scene.cluster.messages ?? []}
        lost={cue.now.filter(({ lost }) => lost)}
        willBeHeld={(flight) => willBeHeld(race, now, flight)}
        clients={clientNames}
        way={way}
        narrow={width < 5.5 * font * clients.size * nodes.size}
        span={cue.race ? cue.race.until - cue.race.at : 0}
        ms={cue.ms}
        choosing={choosing}
      />
    </div>
  );
}

/** The client whose ballot a node has promised last. It is unknown once the recorded events have run out, as they do
 * in a large race.
 * @param {string} node @param {Cue} cue */
function promisesOf(node, { seen, result }) {
  if (seen.length >= (result?.events?.length ?? 0) - 1) return [];
  const promise = seen.findLast((event) => event.kind === "promise" && event.node === node);
  return promise ? [`promised ${promise.client}`] : [];
}
