import { latestScripts, useInspection } from "../../session/inspect.js";
import { select } from "../../session/session.js";
import { Empty, Scroller } from "../../ui/Panel.jsx";
import { Unanswered } from "../../ui/Unanswered.jsx";
import { Chebotko } from "../../views/diagram/Chebotko.jsx";
import { DepthPanel } from "./DepthPanel.jsx";

/** The Chebotko diagram of the keyspace that holds the chosen table.
 * @param {{scene: import("../../engine/types").Scene}} props */
export function DiagramPanel({ scene }) {
  const keyspace = scene.table?.keyspace;
  const keyspaces = scene.schema.keyspaces.filter(({ tables }) => tables.length > 0);
  const { answer, ...state } = useInspection("diagram", { keyspace, scripts: latestScripts() });
  const about =
    keyspaces.length > 1 ? (
      <select
        class="button clipped"
        aria-label="Keyspace"
        translate={false}
        value={keyspace}
        onChange={({ currentTarget }) => select({ table: keyspaces[currentTarget.selectedIndex].tables[0].id })}
      >
        {keyspaces.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    ) : (
      keyspace && (
        <span class="clipped">
          Chebotko diagram of <span translate={false}>{keyspace}</span>
        </span>
      )
    );
  return (
    <DepthPanel at="cluster" scene={scene} about={about}>
      {!keyspace ? (
        <Empty>Create a table to see its diagram. Each SELECT that you run is then drawn above its table.</Empty>
      ) : answer ? (
        <Scroller>
          <Chebotko diagram={answer} />
        </Scroller>
      ) : (
        <Unanswered {...state} />
      )}
    </DepthPanel>
  );
}
