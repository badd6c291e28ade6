import { scene, select } from "../../session/session.js";
import { Scroller } from "../../ui/Panel.jsx";
import { KeyDiagram } from "../../views/KeyDiagram.jsx";
import { CommandButton } from "../controls/CommandButton.jsx";
import { Controls, Group } from "../controls/Controls.jsx";
import { starters } from "./starters.js";

/** The examples, the faults and the schema: the sandbox's share of the instruments. */
export const SandboxPanel = () => (
  <section class="panel sandbox" aria-label="Sandbox">
    <Scroller>
      <Group label="Start over with">
        {starters.map(({ label, script }) => (
          <CommandButton key={label} command={script}>
            {label}
          </CommandButton>
        ))}
      </Group>
      <Controls />
      <Tables />
    </Scroller>
  </section>
);

function Tables() {
  const keyspaces = scene.value?.schema.keyspaces ?? [];
  return keyspaces.map(({ name, replication, tables }) => (
    <div key={name} class="keyspace">
      <h2 class="quiet clipped">
        Keyspace <span translate={false}>{name}</span> · {replication}
      </h2>
      {tables.map(({ id, name, columns }) => {
        const chosen = id === scene.value?.query.table;
        return (
          <div key={id}>
            <button
              type="button"
              class="table-name clipped"
              translate={false}
              aria-pressed={chosen}
              onClick={() => select({ table: id })}
            >
              {name}
            </button>
            {chosen && <KeyDiagram parts={columns} />}
          </div>
        );
      })}
    </div>
  ));
}
