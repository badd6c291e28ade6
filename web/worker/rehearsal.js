// Runs the commands that nearly every visit begins with, in a session that nobody sees. The build does so because the
// engine makes some tables at their first use. A worker does so because a browser compiles code at its first use.
import { call } from "./call.js";

const session = "rehearsal";
const schema = `CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
  USE k;
  CREATE TABLE t (k text, c bigint, v double, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);`;

/** @param {string} script */
function run(script) {
  call({ op: "start", session }, script);
  call({ op: "step", sliceMs: 60_000 });
}

/** Stops between its parts. */
export function* rehearsal() {
  call({ op: "view", session });
  yield;
  run(schema);
  yield;
  call({ op: "view", session });
  yield;
  run("SELECT count(*) FROM t;");
  call({ op: "discard", session });
}
