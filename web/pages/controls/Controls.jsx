import "./controls.css";
import { scene } from "../../session/session.js";
import { consistencyLevels } from "../../views/code/vocabulary.js";
import { Choice } from "./Choice.jsx";
import { CommandButton } from "./CommandButton.jsx";
import { NodePicker } from "./NodePicker.jsx";

/** @import { ComponentChildren } from "preact" */
/** @import { Node } from "../../engine/types" */

/** The controls, folded away under a lesson. */
export const ControlsDrawer = () => (
  <details class="panel drawer">
    <summary>Faults and upkeep</summary>
    <Controls />
  </details>
);

export function Controls() {
  if (!scene.value) return null;
  const { cluster, query } = scene.value;
  const node = cluster.nodes.find(({ name }) => name === query.node) ?? cluster.nodes[0];
  const handoff = cluster.nodes.some(({ up, handoff }) => up && handoff);
  const newName = `n${Math.max(...cluster.nodes.map(({ name }) => Number(name.replace(/\D/g, "")))) + 1}`;
  return (
    <div class="controls">
      <Group label="One node">
        <NodePicker scene={scene.value} mostButtons={12} />
        <NodeControls node={node} nodes={cluster.nodes} />
      </Group>
      <Group label="All nodes">
        <CommandButton command="nodetool flush" meaning="Write the memtables to disk as SSTables">
          Flush
        </CommandButton>
        <CommandButton command="nodetool compact" meaning="Merge the SSTables">
          Compact
        </CommandButton>
        <CommandButton command="nodetool repair --full" meaning="Make the replicas agree">
          Repair
        </CommandButton>
        <CommandButton
          command="sim heal"
          meaning="Reconnect the network"
          disabled={!cluster.nodes.some((n) => n.cutOff)}
        >
          Heal
        </CommandButton>
        <CommandButton
          command={handoff ? "nodetool disablehandoff" : "nodetool enablehandoff"}
          meaning="A hint is a write that the coordinator keeps for a replica that missed it"
        >
          {handoff ? "Turn hints off" : "Turn hints on"}
        </CommandButton>
        <CommandButton
          command={`sim add ${newName}`}
          meaning="Add a node, which becomes the owner of a part of the ring"
        >
          Add node
        </CommandButton>
      </Group>
      <Group label="Requests">
        <Choice label="Consistency" options={consistencyLevels} chosen={cluster.consistency} command="CONSISTENCY" />
        <Choice
          label="Coordinator"
          options={cluster.nodes.filter(({ up }) => up).map(({ name }) => name)}
          chosen={cluster.nodes.find(({ coordinator }) => coordinator)?.name ?? "none"}
          command="sim coordinator"
        />
      </Group>
    </div>
  );
}

/** @param {{node: Node, nodes: Node[]}} props */
function NodeControls({ node: { name, up, cutOff, skewMs, slowUs }, nodes }) {
  const farSide = nodes.filter((other) => other.cutOff || other.name === name).map((other) => other.name);
  /** @type {[label: string, command: string, allowed: boolean, meaning: string][]} */
  const actions = [
    ["Stop", `sim stop ${name}`, up, "Write the memtables to disk, and then stop the node"],
    ["Crash", `sim crash ${name}`, up, "Stop the node immediately. Its memtables are lost"],
    ["Wipe", `sim wipe ${name}`, true, "Lose all data"],
    [
      "Split off",
      `sim split ${farSide}`,
      !cutOff && farSide.length < nodes.length,
      "Disconnect it from the other nodes",
    ],
    ["Drop a request", `sim drop ${name}`, up, "The network loses the next request to this node, and no node is told"],
    slowUs
      ? ["Speed up", `sim slow ${name} 0ms`, true, "Answer at the usual speed again"]
      : ["Slow down", `sim slow ${name} 50ms`, true, "Add 50 ms to each of its answers"],
    [
      "Decommission",
      `nodetool -h ${name} decommission`,
      up,
      "Send its data to other nodes, and remove it from the ring",
    ],
    [
      "Skew +5s",
      `sim skew ${name} ${skewMs + 5000}ms`.replace(/000ms$/, "s"),
      true,
      "Move its clock forward by 5 seconds",
    ],
    [
      "Skew −5s",
      `sim skew ${name} ${skewMs - 5000}ms`.replace(/000ms$/, "s"),
      true,
      "Move its clock back by 5 seconds",
    ],
  ];
  // The stage moves off a node that is down, so its way back must not depend on its being chosen.
  const down = nodes.filter((node) => !node.up).map((node) => node.name);
  const starts = (down.length ? down : [name]).map((which, i) => (
    <CommandButton
      key={i}
      command={`sim start ${which}`}
      disabled={down.length === 0}
      meaning="Start the node, which then replays its commit log"
    >
      {down.length ? `Start ${which}` : "Start"}
    </CommandButton>
  ));
  const buttons = actions.map(([label, command, allowed, meaning], i) => (
    <CommandButton key={i} command={command} disabled={!allowed} meaning={meaning}>
      {label}
    </CommandButton>
  ));
  return [buttons.slice(0, 2), starts, buttons.slice(2)];
}

/** @param {{label: string, children: ComponentChildren}} props */
export const Group = ({ label, children }) => (
  <fieldset class="control-group">
    <legend class="quiet">{label}</legend>
    {children}
  </fieldset>
);
