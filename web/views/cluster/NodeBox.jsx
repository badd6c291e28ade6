import { useMemo } from "preact/hooks";
import { bytes, classes, count, duration, latency } from "../../ui/format.js";
import { nodeColour } from "../../ui/nodes.js";
import { is } from "../../ui/spotlight.js";
import { fateOn } from "../cue.js";
import { Card, keyText, keyTitle } from "../rows/Card.jsx";
import { fitShape } from "../rows/shape.js";
import { placed } from "./layout.js";
import { heatOf, isCut, pack } from "./pack.js";
import { Queue } from "./Queue.jsx";

/** @import { Amount, Card as Copy, Entry, Holding, Node, Queue as Waiting } from "../../engine/types" */
/** @import { Part, Request } from "../cue.js" */
/** @import { Shape } from "../rows/shape.js" */
/** @import { Rect } from "./layout.js" */

/**
 * @typedef {object} Context what the boxes of one table share
 * @property {string} table
 * @property {Shape} shape
 * @property {number} font
 * @property {Request} request
 * @property {{rows: number, bytes: number}} most the largest partition and the fullest node, to which bars are scaled
 * @property {boolean} totals whether to draw only each node's totals
 * @property {boolean} holdsAnything whether any node does. Until then there is nothing to look at inside one
 * @property {boolean} [live] whether traffic is changing the partitions each second
 * @property {string} [chosen] a key
 * @property {Map<string, number>} [overwritten] how many rows a row took the place of, when its table got another key
 * @property {(node: string) => void} [onOpenNode]
 * @property {(key: string, node: string, table: string) => void} [onOpenPartition]
 */

/** When more bars than this change places in a node, the motion only hides the partition that matters. */
const mostSliding = 6;

/** @param {Amount} amount @param {string} noun @param {string} [mark] goes before an estimate */
function amountText({ count: exact, about }, noun, mark = "about ") {
  return about ? mark + count(Number(exact.toPrecision(2)), noun) : count(exact, noun);
}

/** What a node did in the last request, in a few words. @param {Part} part */
export function partText({ verbs, lost, wrote, read, examined, kept }) {
  if (lost && !wrote && !read) return "request lost";
  if (wrote) return verbs.includes("repair") ? "repaired" : "written";
  if (verbs.every((verb) => verb === "digest")) return "asked for a digest";
  if (examined > kept)
    return `read ${examined.toLocaleString("en")}, discarded ${(examined - kept).toLocaleString("en")}`;
  return read ? `read ${count(examined, "row")}` : "asked";
}

/** @param {Node} node @returns {[text: string, tone: string, name: string][]} */
export function troublesOf({ up, cutOff, drops, skewMs, slowUs = 0, awayUs = 0, handoff, hints }) {
  const skew = `clock ${skewMs > 0 ? "+" : "−"}${duration(Math.abs(skewMs) / 1000)}`;
  /** @type {[boolean, string, string, string][]} */
  const all = [
    [!up, "down", "bad", "down"],
    [cutOff, "cut off", "bad", "cut-off"],
    [drops > 0, `loses ${count(drops, "request")}`, "bad", "drop"],
    [slowUs > 0, `slow +${latency(slowUs)}`, "warn", "slow"],
    [awayUs > 0, `${latency(awayUs)} away`, "warn", "link"],
    [skewMs !== 0, skew, "warn", "skew"],
    [up && !handoff && hints.length === 0, "hints off", "warn", "hints-off"],
  ];
  for (const { to, count: waiting } of hints)
    all.push([true, `${count(waiting, "hint")}${to && ` for ${to}`}`, "warn", "hint"]);
  return all.filter(([holds]) => holds).map(([, ...rest]) => rest);
}

/** Under traffic a node may hold hints for every other node, which would leave no room for its queue.
 * @param {Node} node @returns {Node} */
function withHintsTogether(node) {
  const total = node.hints.reduce((sum, hints) => sum + hints.count, 0);
  return node.hints.length > 1 ? { ...node, hints: [{ to: "", count: total }] } : node;
}

/**
 * A node, and inside it as much of what it holds as there is room for.
 * @param {{node: Node, rect: Rect, holding?: Holding, queue?: Waiting, tags: string[], context: Context}} props
 */
export function NodeBox({ node, rect, holding, queue, tags, context }) {
  const { table, font, request, onOpenNode } = context;
  const [width, height] = [rect.width / font, rect.height / font];
  const part = request.parts.get(node.name);
  const asked = Boolean(part?.verbs.length);
  const troubles = troublesOf(queue ? withHintsTogether(node) : node);
  const facts = holding ? (holding.partitions.count ? amountText(holding.partitions, "partition") : "empty") : "";
  const lookInside = `Look inside ${node.name}`;
  const isReplica = request.route?.replicas?.includes(node.name);
  const summary = [facts, ...tags, part && partText(part), ...troubles.map(([text]) => text)]
    .filter(Boolean)
    .join(", ");
  const { shape, chosen, live, totals, overwritten, most } = context;
  const marks = [isReached(node.name, request), ...(part?.fates ?? [])];
  // The contents are most of the picture, and most beats leave them as they are.
  const contents = useMemo(
    () => holding && <Contents holding={holding} width={width} height={height} context={context} />,
    [holding, width, height, shape, chosen, live, totals, overwritten, most.rows, most.bytes, String(marks)],
  );
  return (
    <fieldset
      class={classes("node-box", !node.up && "down", node.cutOff && "cut-off", asked && "asked", width < 9 && "small")}
      aria-label={`Node ${node.name}`}
      title={width < 16 ? summary : undefined}
      style={{ ...placed(rect), ...nodeColour(node.name, !node.up) }}
      data-thing={`${table} ${node.name}`}
      data-is={is("node", node.name, node.dc, node.rack, asked && "asked", isReplica && "replica", table)}
    >
      <div class="node-head">
        {context.holdsAnything ? (
          <button
            type="button"
            class="node-pill"
            aria-label={lookInside}
            title={lookInside}
            onClick={() => onOpenNode?.(node.name)}
          >
            {node.name}
          </button>
        ) : (
          <span class="node-pill">{node.name}</span>
        )}
        {queue && node.up && <Queue queue={queue} />}
        {troubles.map(([text, tone, name]) => (
          <span key={text} class={`node-trouble ${tone}`} data-is={is(name)}>
            {text}
          </span>
        ))}
        {part && (
          <b class={classes("node-part", (part.lost || part.examined > part.kept) && "bad")}>{partText(part)}</b>
        )}
        {tags.map((tag) => (
          <span key={tag} class="node-tag" data-is={is(...tag.split(" "))}>
            {tag}
          </span>
        ))}
        <span class="node-facts">{facts}</span>
      </div>
      {contents}
    </fieldset>
  );
}

/** @param {{holding: Holding, width: number, height: number, context: Context}} props */
function Contents({ holding, width, height, context }) {
  const packing = pack(holding, width, height, context.shape.width, context.chosen, context.live);
  const { stacks, rows, cardWidth, bars, barsAcross, barsBeside } = packing;
  const drawn = stacks.flat().length + bars.length;
  if (context.totals || (drawn === 0 && holding.cards.length > 0))
    return <Totals holding={holding} context={context} />;
  const shape = {
    ...fitShape(context.shape, cardWidth),
    width: Math.min(cardWidth, Math.max(context.shape.width * 1.5, 20)),
  };
  const crowded = bars.length > mostSliding;
  const more = { ...holding.partitions, count: holding.partitions.count - drawn };
  return (
    <div class={classes("node-body", !barsBeside && bars.length + more.count > 0 && "bars-below")}>
      {stacks.map((stack, i) => (
        <div key={i} class="node-stack" style={{ width: `${shape.width}em` }}>
          {stack.map((card) => (
            <OpenCopy key={card.key} card={card} node={holding.node} rows={rows} shape={shape} context={context} />
          ))}
        </div>
      ))}
      {bars.length + more.count > 0 && (
        <div
          class={classes("node-bars", crowded && "crowded")}
          style={{ gridTemplateColumns: `repeat(${barsAcross}, minmax(0, 1fr))` }}
        >
          {bars.map((card) => (
            <Bar key={card.key} card={card} node={holding.node} crowded={crowded} context={context} />
          ))}
          {more.count > 0 && <span class="node-more">and {amountText(more, "more partition")}</span>}
        </div>
      )}
    </div>
  );
}

/** @param {string} node @param {Request} request */
const isReached = (node, { route, parts }) => !route || parts.has(node);

/** A routed partition is marked only on the nodes that its request has reached.
 * @param {Copy} card @param {string} node @param {Context} context */
const isChosen = ({ key }, node, { chosen, request }) => key === chosen && isReached(node, request);

/** @param {{card: Copy, node: string, rows: number, shape: Shape, context: Context}} props */
function OpenCopy({ card, node, rows, shape, context }) {
  const { table, request, overwritten, onOpenPartition } = context;
  const { key, copy, copies, entries = [] } = card;
  const thing = `${table} ${node} ${key}`;
  const fateOf = (/** @type {Entry} */ { id }) => fateOn(request, node, key, id);
  // The rows that the request touched stay in sight, with a neighbour above where there is room for one.
  const touched = entries.findIndex(fateOf);
  const above = rows > 2 && touched >= 0 && fateOf(entries[touched]) === "written" ? 1 : 0;
  const start = Math.max(Math.min(touched - above, entries.length - rows), 0);
  const shown = entries.slice(start, start + rows);
  const rowsShown = shown.filter(({ kind }) => kind === "row").length;
  const foot = rowsShown < card.rows.count ? `${rowsShown} of ${amountText(card.rows, "row")}` : "and more tombstones";
  return (
    <Card
      pin={card}
      entries={shown}
      shape={shape}
      thing={thing}
      fateOf={fateOf}
      originOf={(entry) => (fateOf(entry) === "written" ? `sent ${node}|router` : undefined)}
      overwritten={overwritten}
      chosen={isChosen(card, node, context) || fateOn(request, node, key) !== undefined}
      badge={copy === 0 ? "not owned" : copies > 1 ? `copy ${copy}` : ""}
      words={[node, table, copies > 1 ? "copy" : ""]}
      foot={isCut(card, rows) && foot}
      onOpen={onOpenPartition && (() => onOpenPartition(key, node, table))}
    />
  );
}

/** A partition as a bar, whose length is its rows and whose warmth is its share of the latest requests.
 * @param {{card: Copy, node: string, crowded: boolean, context: Context}} props */
function Bar({ card, node, crowded, context }) {
  const { table, request, most, chosen, onOpenPartition } = context;
  const traffic = `${card.requests} of the latest ${count(card.ofRequests, "request")}`;
  return (
    <button
      type="button"
      class={classes("partition-bar", isChosen(card, node, context) && "chosen")}
      style={{ "--size": (card.rows.count / most.rows).toFixed(2), "--heat": Math.min(heatOf(card) * 3, 1).toFixed(1) }}
      title={`${keyText(card)}\n${amountText(card.rows, "row")}\n${traffic}`}
      data-thing={`${table} ${node} ${card.key}`}
      data-still={crowded && card.key !== chosen ? "true" : undefined}
      data-fate={fateOn(request, node, card.key)}
      data-is={is("partition", "bar", ...card.values, node, table, card.hot && "hot")}
      onClick={() => onOpenPartition?.(card.key, node, table)}
    >
      <i />
      <span class="value-text">{keyTitle(card, 7)}</span>
      {card.hot && <b>hot</b>}
      <small>{amountText(card.rows, "row", "≈")}</small>
    </button>
  );
}

/** @param {{holding: Holding, context: Context}} props */
const Totals = ({ holding, context }) => (
  <div class="node-totals" data-is="load">
    <span class="load-bar" style={{ "--size": holding.bytes / context.most.bytes }} />
    <span>{amountText(holding.rows, "row")}</span>
    {context.totals && <span>{bytes(holding.bytes)}</span>}
    {context.totals && <span data-is="share">{`${(holding.owns * 100).toFixed(1)}% of all tokens`}</span>}
  </div>
);
