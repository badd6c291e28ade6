import { useLayoutEffect, useRef } from "preact/hooks";
import { classes } from "../../ui/format.js";
import { anchor, flyCopies } from "../../ui/motion.js";
import { brief } from "../rows/shape.js";
import { placed } from "./layout.js";

/** @import { Cluster, Partition } from "../../engine/types" */
/** @import { Cue } from "../cue.js" */
/** @import { Rect } from "./layout.js" */

/** @param {string} token */
const shortToken = (token) =>
  token.length > 11 ? `${token.slice(0, token[0] === "-" ? 5 : 4)}…${token.slice(-3)}` : token;

/** The remainder that the teaching router gives to a node. @param {Cluster} cluster @param {string} node */
export const remainderOf = ({ arcs }, node) => arcs.find((arc) => arc.node === node)?.token;

/**
 * What the coordinator works out: a key, then its token, and for the teaching router the token's remainder.
 * @param {{rect: Rect, line: boolean, cluster: Cluster, routed?: Partition, scanning: boolean, cue: Cue}} props
 */
export function Router({ rect, line, cluster, routed, scanning, cue }) {
  const pill = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const statement = cue.phase === "key" && cue.ms > 0 && anchor("statement");
    if (statement && pill.current)
      return flyCopies([pill.current], statement, "from", () => ({ duration: cue.ms * 0.85 }));
  }, [cue]);
  const stage = { key: 1, token: 2 }[String(cue.phase)] ?? 3;
  const teaching = cluster.partitioner === "sha256-mod";
  return (
    <div class={classes("router", line && "line", teaching && "teaching")} style={placed(rect)}>
      <span class="router-origin" data-thing="router" />
      <div class="router-steps" data-anchor="router">
        {routed && (
          <>
            <code class="key-pill" ref={pill} title={routed.label} data-is="key">
              {routed.values.map((value, i) => [i > 0 && " · ", <span key={i}>{brief(value)}</span>])}
            </code>
            <span
              class={classes("router-step", stage < 2 && "waiting")}
              title={`token ${routed.token}`}
              data-is="token"
            >
              <small>{cluster.partitioner === "ordered" ? "sorts by its bytes, as" : "hashes to"}</small>
              <code>token {shortToken(routed.token)}</code>
            </span>
            {teaching && (
              <span class={classes("router-step", stage < 3 && "waiting")} data-is="remainder">
                <small>divided by {cluster.nodes.length} gives</small>
                <code>remainder {remainderOf(cluster, routed.owner)}</code>
              </span>
            )}
          </>
        )}
        {scanning && (
          <span class="router-step" data-is="scan">
            <code>no key to hash</code>
            <small>the query does not name a partition</small>
          </span>
        )}
      </div>
    </div>
  );
}
