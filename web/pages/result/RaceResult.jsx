import "../../views/race/race.css";
import { count, latency } from "../../ui/format.js";
import { answerOf, clientColour, clientsOf, requestsOf, statementOf } from "../../views/race/turns.js";
import { Failure } from "./Failure.jsx";
import { Rows } from "./Rows.jsx";

const [mostLines, mostDetails] = [100, 20];

/** What each client of a race asked and was told. Under that are the answers that need more than a line.
 * @param {{race: import("../../engine/types").Result}} props */
export function RaceResult({ race }) {
  const [requests, clients] = [requestsOf(race), clientsOf(race)];
  const long = requests.filter(({ error, rows = [], warnings }) => error || rows.length > 1 || warnings?.length);
  if (requests.length === 0) return <p class="done">✓ Done</p>;
  return (
    <>
      <table class="rows race-results" translate={false}>
        <thead>
          <tr>
            {["Client", "Command", "Answer", "Time"].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {requests.slice(0, mostLines).map((request, i) => (
            <tr key={i} style={clientColour(clients, request.turn.client)}>
              <th scope="row">{request.turn.client}</th>
              <td title={request.command}>{statementOf(request)}</td>
              <td title={answerOf(request).text}>{answerOf(request).text}</td>
              <td>{latency(request.turn.ended_us - request.turn.started_us)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {requests.length > mostLines && <p class="quiet">and {count(requests.length - mostLines, "more command")}</p>}
      {long.slice(0, mostDetails).map((request, i) => (
        <div key={i}>
          <code class="echo clipped">{`${request.turn.client ?? ""} › ${statementOf(request)}`}</code>
          {request.error && <Failure error={request.error} brief={false} />}
          {request.warnings?.map((warning) => (
            <p key={warning} class="warning">
              <b>Warning</b> {warning}
            </p>
          ))}
          {request.rows && <Rows result={request} counted={false} />}
        </div>
      ))}
    </>
  );
}
