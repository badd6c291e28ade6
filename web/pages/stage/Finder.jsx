import "./finder.css";
import { useEffect, useState } from "preact/hooks";
import { inspect } from "../../session/inspect.js";
import { select, timeline } from "../../session/session.js";
import { count } from "../../ui/format.js";
import { NodeName } from "../../ui/NodeName.jsx";
import { Pager, usePages } from "../../ui/Pager.jsx";
import { Empty, Scroller } from "../../ui/Panel.jsx";

/** @import { ListingEntry, Listing } from "../../engine/inspection" */
/** @import { Scene } from "../../engine/types" */

const enough = 30;
const mostTables = 24;

/** Every table, and the chosen one's partitions in token order.
 * @param {{scene: Scene, onOpen(key: string): void}} props */
export function Finder({ scene, onOpen }) {
  const [search, setSearch] = useState("");
  const { table } = scene;
  if (!table)
    return <Empty>There is no table yet. When you have tables, you can search them and their partitions here.</Empty>;
  const wanted = search.trim();
  const tables = scene.schema.keyspaces
    .flatMap((keyspace) => keyspace.tables)
    .filter(({ id }) => id === table.id || id.toLowerCase().includes(wanted.toLowerCase()));
  return (
    <div class="finder">
      <input
        type="search"
        aria-label="Search tables and keys"
        placeholder="Search tables and keys"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <fieldset class="table-list" aria-label="Tables">
        {tables.slice(0, mostTables).map(({ id }) => (
          <button
            key={id}
            type="button"
            class="button clipped"
            translate={false}
            aria-pressed={id === table.id}
            onClick={() => {
              setSearch("");
              select({ table: id });
            }}
          >
            {id}
          </button>
        ))}
        {tables.length > mostTables && <span class="quiet">and {tables.length - mostTables} more: search for one</span>}
      </fieldset>
      <Partitions
        key={`${table.id} ${wanted}`}
        table={table.id}
        search={wanted}
        chosen={scene.query.key}
        onOpen={onOpen}
      />
    </div>
  );
}

/** Asks again and again, since each answer looks at only so many keys, until a page is full.
 * @param {string} table @param {string} search @param {string | undefined} from */
function useListing(table, search, from) {
  const [found, setFound] = useState(/** @type {Listing & {done?: boolean, problem?: string}} */ (none));
  useEffect(() => {
    let wanted = true;
    async function look() {
      let all = { ...none, next: from };
      for (let done = false; wanted && !done; ) {
        const { partitions, searched, next, exact } =
          (await inspect("partitions", { table, search, from: all.next })) ?? none;
        all = { partitions: [...all.partitions, ...partitions], searched: all.searched + searched, next };
        done = !next || all.partitions.length >= enough;
        if (wanted) setFound({ ...all, exact, done });
      }
    }
    look().catch((error) => wanted && setFound({ ...none, problem: error.message }));
    return () => {
      wanted = false;
    };
  }, [from, timeline.value]);
  return found;
}

/** @type {Listing} */
const none = { partitions: [], searched: 0 };

/** @param {{table: string, search: string, chosen?: string, onOpen(key: string): void}} props */
function Partitions({ table, search, chosen, onOpen }) {
  const pages = usePages();
  const { partitions, exact, next, searched, done, problem } = useListing(table, search, pages.from);
  const shown = exact ? [exact, ...partitions.filter(({ key }) => key !== exact.key)] : partitions;
  const summary = search
    ? `${count(shown.length, "match", "matches")} in ${count(searched, "key")}${done ? "" : " so far…"}`
    : `${count(shown.length, "partition")}${next || pages.from ? " shown" : ""}, in token order`;
  return (
    <>
      <Scroller key={pages.from}>
        <ul class="partition-list" aria-label="Partitions">
          {shown.map((partition) => (
            <Item key={partition.key} partition={partition} chosen={partition.key === chosen} onOpen={onOpen} />
          ))}
        </ul>
      </Scroller>
      <Pager of="partitions" onEarlier={pages.back} onLater={done && next ? () => pages.turn(next) : undefined}>
        {problem ?? summary}
      </Pager>
    </>
  );
}

/** @param {{partition: ListingEntry, chosen: boolean, onOpen(key: string): void}} props */
const Item = ({ partition: { key, label, token, replicas }, chosen, onOpen }) => (
  <li>
    <button type="button" title={`${label}\nToken ${token}`} aria-pressed={chosen} onClick={() => onOpen(key)}>
      <code class="clipped">{label}</code>
      {replicas.slice(0, 5).map((node) => (
        <NodeName key={node} name={node} />
      ))}
      {replicas.length > 5 && <span class="quiet">+{replicas.length - 5}</span>}
    </button>
  </li>
);
