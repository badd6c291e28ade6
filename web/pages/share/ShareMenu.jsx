import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { openScenarioFile, startAfresh } from "../../session/saved/actions.js";
import { exportCql } from "../../session/saved/cql.js";
import { eventCursor, timeline } from "../../session/session.js";
import { closing } from "../../session/share/closing.js";
import { downloadScenario, sharedLink } from "../../session/share/outgoing.js";
import { CopyBox } from "../../ui/CopyBox.jsx";
import { count, list } from "../../ui/format.js";
import { download, pickFile } from "../../ui/transfer.js";
import { Embed } from "./Embed.jsx";
import { SavedWork } from "./SavedWork.jsx";

/** @import { Scenario } from "../../session/saved/scenario.js" */

async function openFile() {
  const file = await pickFile(".json");
  if (file) await openScenarioFile(file);
}

/** @type {[string, string, () => Promise<unknown>][]} */
const actions = [
  ["Download scenario", "A file with this history and its branches.", downloadScenario],
  ["Open scenario", "Opens a file in the sandbox. Your present work stays saved.", openFile],
  [
    "Export CQL",
    "A script that gives these rows in a real cqlsh.",
    async () => download("scenario.cql", await exportCql()),
  ],
  ["New sandbox", "An empty cluster with an empty history.", startAfresh],
];

export function ShareMenu() {
  return (
    <>
      <h2>Link to this step</h2>
      <Link />
      <div class="share-actions">
        {actions.map(([label, meaning, act]) => [
          <button key={label} type="button" class="button" onClick={closing(act)}>
            {label}
          </button>,
          <span key={meaning} class="quiet">
            {meaning}
          </span>,
        ])}
      </div>
      <Embed />
      <SavedWork />
    </>
  );
}

function Link() {
  const link = useSignal(/** @type {{address?: string, scenario?: Scenario, problem?: string}} */ ({}));
  useEffect(() => {
    link.value = {};
    sharedLink().then(
      (made) => {
        link.value = made;
      },
      (error) => {
        link.value = { problem: `The link was not made. ${error.message}` };
      },
    );
  }, [timeline.value, eventCursor.value]);
  const { address, scenario, problem } = link.value;
  if (!scenario) return <p class="quiet">{problem ?? "Making the link…"}</p>;
  return (
    <>
      {address ? (
        <CopyBox label="Link" text={address} note="The link itself holds the commands: nothing is sent to a server." />
      ) : (
        <p>This history is too long for a link. Download the scenario, and send that file instead.</p>
      )}
      <Contents scenario={scenario} />
    </>
  );
}

/** @param {{scenario: Scenario}} props */
function Contents({ scenario }) {
  const { steps, at } = scenario.timeline;
  const names = [...new Set(steps.flatMap(({ files = [] }) => files.map(({ name }) => name)))];
  const undone = steps.length > at ? ` (${steps.length - at} undone)` : "";
  const files = names.length ? `, and what was read from ${list(names, "file")}` : "";
  return (
    <dl class="share-contents">
      <dt>Holds</dt>
      <dd>{`${count(steps.length, "step")}${undone}${files}.`}</dd>
      <dt>Leaves out</dt>
      <dd>
        Everything before the last reset. Files, rows and columns that were not imported. The passwords of roles, which
        become password-1, password-2 and so on.
      </dd>
    </dl>
  );
}
