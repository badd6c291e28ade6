// Runs the commands that nearly every visit begins with, in a session that nobody sees. The build does so because the
// engine makes some tables at their first use. A worker does so because a browser compiles code at its first use.
import { call } from "./call.js";

const session = "rehearsal";
const scripts = [
  `CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
  CREATE TABLE k.t (k text, c bigint, v double, PRIMARY KEY (k, c));`,
  "SELECT count(*) FROM k.t;",
];

/** Stops between its scripts. */
export function* rehearsal() {
  for (const [i, script] of scripts.entries()) {
    if (i > 0) yield;
    call({ op: "start", session }, script);
    call({ op: "step", sliceMs: 60_000 });
  }
  call({ op: "discard", session });
}
