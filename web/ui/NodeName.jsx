import "./node.css";
import { classes } from "./format.js";
import { nodeColour } from "./nodes.js";

/** @param {{name: string, down?: boolean}} props */
export const NodeName = ({ name, down }) => (
  <span class={classes("node-name", down && "down")} style={nodeColour(name)} translate={false}>
    {name}
  </span>
);
