import "./diagram.css";
import { classes, count, shorten } from "../../ui/format.js";

/** @import { Diagram, Mark, Query, Table } from "../../engine/go/chebotko" */

const mostTitleCharacters = 200;

/** @type {[Mark, string, string][]} each mark, its meaning, and its name for the spotlight and the stylesheet */
const notation = [
  ["K", "partition key", "key"],
  ["C↑", "clustering column, ascending", "clustering"],
  ["C↓", "clustering column, descending", "clustering"],
  ["S", "static column", "static"],
  ["++", "counter", "counter"],
  ["IDX", "has an index", "index"],
];

/** @param {Mark} mark */
const nameOf = (mark) => notation.find(([other]) => other === mark)?.[2];
/** @param {string} name */
const word = (name) => name.toLowerCase().replace(/\s/g, "_");

/** A keyspace's tables, each under the queries that it answers. @param {{diagram: Diagram}} props */
export function Chebotko({ diagram: { keyspace, tables } }) {
  const used = new Set(tables.flatMap(({ columns }) => columns.flatMap(({ marks }) => marks)));
  return (
    <figure class="chebotko" aria-label={`Chebotko diagram of ${keyspace}`} data-drawing="Diagram">
      <ul class={classes("chebotko-tables", tables.length <= 4 && "few")}>
        {tables.map((table) => (
          <li key={table.name}>
            <Queries table={table} />
            <TableBox table={table} />
          </li>
        ))}
      </ul>
      <figcaption class="quiet">
        {notation.map(
          ([mark, meaning, name]) =>
            used.has(mark) && (
              <span key={mark}>
                <code class={`mark-${name}`}>{mark}</code> {meaning}
              </span>
            ),
        )}
      </figcaption>
    </figure>
  );
}

/** @param {{table: Table}} props */
const Queries = ({ table: { name, queries, moreQueries } }) => (
  <div class="chebotko-queries">
    {queries.map((query, i) => (
      <QueryBox key={i} query={query} table={name} />
    ))}
    {moreQueries && <p class="quiet">and {count(moreQueries, "more query", "more queries")}</p>}
    {queries.length > 0 && (
      <svg width="12" height="20" aria-hidden="true">
        <path d="M5.25 0h1.5v12H11L6 20 1 12h4.25z" />
      </svg>
    )}
  </div>
);

/** @param {{query: Query, table: string}} props */
const QueryBox = ({ query: { number, title, where = [], order, keyless }, table }) => (
  <div class={classes("chebotko-query", keyless && "keyless")} data-is={`query q${number} ${word(table)}`}>
    <b translate={false}>{`Q${number}`}</b>
    <div>
      {title && <p>{shorten(title, mostTitleCharacters)}</p>}
      {[...where, ...(order ? [`ORDER BY ${order}`] : [])].map((clause, i) => (
        <code key={i}>{clause}</code>
      ))}
      {keyless && <p class="chebotko-warning">It does not give the partition key.</p>}
    </div>
  </div>
);

/** @param {{table: Table}} props */
const TableBox = ({ table: { name, viewOf, columns, moreColumns } }) => (
  <section class="chebotko-table" aria-label={`Table ${name}`} data-is={`table ${word(name)}`}>
    <header>
      <code>{name}</code>
      {viewOf && (
        <p class="quiet">
          view of <code>{viewOf}</code>
        </p>
      )}
    </header>
    <ul translate={false}>
      {columns.map(({ name, type, marks }) => (
        <li key={name} data-is={classes("column", word(name), ...marks.map(nameOf))}>
          <code>{name}</code> <code class="quiet">{type}</code>{" "}
          <code class={marks.length ? `mark-${nameOf(marks[0])}` : undefined}>{marks.join(" ")}</code>
        </li>
      ))}
    </ul>
    {moreColumns && <p class="quiet">and {count(moreColumns, "more column")}</p>}
  </section>
);
