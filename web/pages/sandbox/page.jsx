import "./sandbox.css";
import { offerLatestWork } from "../../session/saved/offer.js";
import { openSession, scene } from "../../session/session.js";
import { lazy } from "../../ui/Lazy.jsx";
import { embedded } from "../../ui/mode.js";
import { CommandButton } from "../controls/CommandButton.jsx";
import { instruments } from "../stage/direction.js";
import { firstKeyspace, starters } from "./starters.js";

const SandboxPanel = lazy(() => import("./SandboxPanel.jsx").then((module) => module.SandboxPanel));

/** @type {import("../route.js").Page} */
export const sandboxPage = {
  name: "sandbox",
  label: "Sandbox",
  open() {
    openSession("sandbox", async () => void (embedded || offerLatestWork()));
    return <Sandbox />;
  },
  Prompt: FirstSteps,
};

export const Sandbox = () => (instruments.value ? <SandboxPanel /> : null);

/** What to do next, until there is a table. */
function FirstSteps() {
  const keyspaces = scene.value?.schema.keyspaces;
  if (!keyspaces || keyspaces.some(({ tables }) => tables.length > 0)) return null;
  if (keyspaces.length > 0) {
    return (
      <p class="first-steps">
        Now create a table. For example, type <code>CREATE TABLE notes (id int PRIMARY KEY, note text);</code>
      </p>
    );
  }
  return (
    <p class="first-steps">
      The cluster is empty. Type CQL in the dark box, or start with:
      {!instruments.value &&
        starters.slice(0, -1).map(({ label, script }) => (
          <CommandButton key={label} command={script}>
            {label}
          </CommandButton>
        ))}
      <CommandButton command={firstKeyspace}>Create a keyspace for me</CommandButton>
    </p>
  );
}
