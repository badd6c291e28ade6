import "./storage.css";
import { classes } from "../../ui/format.js";
import { nodeColour } from "../../ui/nodes.js";
import { is } from "../../ui/spotlight.js";
import { useSize } from "../../ui/useSize.js";

/** @import { ComponentChildren } from "preact" */
/** @import { Scene } from "../../engine/types" */
/** @typedef {{width: number, height: number}} Size */

/** A length in the unit of useSize. @param {number} length */
export const rem = (length) => `${length / 16}rem`;

/** @param {Scene} scene */
export const isDown = ({ cluster, storage }) => cluster.nodes.some(({ name, up }) => name === storage.node && !up);

/** One node, filling the stage.
 * @param {{scene: Scene, note: string, tools?: ComponentChildren, children(size: Size): ComponentChildren}} props */
export function Frame({ scene, note, tools, children }) {
  const { ref, width, height } = useSize();
  const [{ node }, down] = [scene.storage, isDown(scene)];
  return (
    <div class={classes("inside", down && "down")} style={nodeColour(node, down)} translate={false}>
      <div class="inside-head">
        <span class="inside-name" data-is={is("node", node, down && "down")}>
          {node}
        </span>
        {down && <b class="inside-down">down</b>}
        <span class="clipped inside-note" title={note} data-is="facts">
          {note}
        </span>
        {tools}
      </div>
      <div class="inside-floor" ref={ref}>
        {width > 0 && height > 0 && children({ width, height })}
      </div>
    </div>
  );
}
