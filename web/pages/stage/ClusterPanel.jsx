import { compare, select } from "../../session/session.js";
import { compared, scene as finalScene, isRemote, outcome, timeline, trafficPlaying } from "../../session/state.js";
import { count, latency } from "../../ui/format.js";
import { lazy } from "../../ui/Lazy.jsx";
import { complain } from "../../ui/notices.js";
import { ClusterPicture } from "../../views/cluster/ClusterPicture.jsx";
import { noCue } from "../../views/cue.js";
import { DepthPanel } from "./DepthPanel.jsx";
import { chooseDepth, offers, pictureAt, pointsAtKey, stepControls } from "./direction.js";
import { keyOpened, losses, regrouping } from "./key/state.js";
import { skip } from "./player.js";
import { offersTraffic, trafficOpened } from "./traffic/state.js";

/** @import { Query, Scene } from "../../engine/types" */
/** @import { Cue } from "../../views/cue.js" */

const KeyPanel = lazy(() => import("./key/KeyPanel.jsx").then((module) => module.KeyPanel));
const DiagramPanel = lazy(() => import("./DiagramPanel.jsx").then((module) => module.DiagramPanel));

const raceCode = () => import("./race/RacePanel.jsx");
const RacePanel = lazy(() => raceCode().then((module) => module.RacePanel));
const RaceControls = lazy(() => raceCode().then((module) => module.RaceControls), true);
const LeftInFlight = lazy(() => raceCode().then((module) => module.LeftInFlight), true);

/** @param {Query} query @param {import("./direction.js").Depth} depth */
function open(query, depth) {
  skip();
  select(query);
  chooseDepth(depth);
}

/** @param {{scene: Scene, cue: Cue}} props */
export function ClusterPanel({ scene, cue }) {
  const picture = pictureAt("cluster");
  if (picture === "Diagram") return <DiagramPanel scene={scene} />;
  const opening = {
    onOpenNode: (/** @type {string} */ node) => open({ node }, "storage"),
    /** @param {string} key @param {string} node @param {string} table */
    onOpenPartition: (key, node, table) => open({ table, key, node }, "partition"),
  };
  const race = picture === "Rows" && raceOf(cue);
  if (race) {
    return (
      <DepthPanel
        at="cluster"
        scene={scene}
        about={<About scene={scene} />}
        tools={<RaceControls {...{ race, cue }} />}
      >
        <RacePanel {...{ scene, cue, race }} {...opening} />
      </DepthPanel>
    );
  }
  const keyed = picture === "Rows" && offers("key") ? scene.table : undefined;
  const showsQueues = Boolean(scene.traffic?.queues) && (trafficOpened.value || !offersTraffic.value);
  const isAskedFor = stepControls.value?.includes("key");
  const tools = (
    <>
      <MessagesButton cue={cue} />
      {keyed && !isAskedFor && <KeyButton />}
    </>
  );
  const isLeftInFlight = cue.phase === "wait" || (cue.phase === "rest" && scene.cluster.messages);
  return (
    <DepthPanel at="cluster" scene={scene} about={<About scene={scene} />} tools={tools}>
      {keyed && (isAskedFor || keyOpened.value) && <KeyPanel table={keyed} />}
      <ClusterPicture
        scene={scene}
        final={finalScene.value ?? scene}
        cue={regrouping.value ? noCue : cue}
        overwritten={regrouping.value ? undefined : losses.value?.overwritten}
        steady={keyOpened.value || regrouping.value}
        showsKey={stepControls.value ? pointsAtKey.value : cue.result?.ok && !keyOpened.value && !showsQueues}
        showsQueues={showsQueues}
        flowing={trafficPlaying.value}
        totals={picture === "Load"}
        overlay={isLeftInFlight ? (network) => <LeftInFlight {...{ scene, cue, network }} /> : undefined}
        {...opening}
      />
    </DepthPanel>
  );
}

/** The race that is on show. Before a script of several commands, the picture is still that of the cluster.
 * @param {Cue} cue */
function raceOf({ result, phase }) {
  const isYetToCome = phase === "before" && outcome.value.results.length > 1;
  return result?.race && result.ok && !isYetToCome ? result : undefined;
}

/** Offered after a read or a write that is the last step. @param {{cue: Cue}} props */
function MessagesButton({ cue: { result } }) {
  const { steps, at } = timeline.value;
  const isLastStep = result === outcome.value.results.at(-1) && result?.command === steps[at - 1]?.script;
  const crossed = result?.stats && result.events?.some(({ kind, node, to }) => kind === "message" && node !== to);
  if (isRemote.value || !result || !isLastStep || !crossed || (stepControls.value && !offers("faults"))) return null;
  const show = () => import("./race/choices.js").then(({ showMessages }) => showMessages(result)).catch(complain);
  return (
    <button type="button" class="button" title="Stop this command's messages on their way" onClick={show}>
      Messages
    </button>
  );
}

const KeyButton = () => (
  <button
    type="button"
    class="button"
    aria-label="Change the key"
    aria-expanded={keyOpened.value}
    onClick={() => {
      keyOpened.value = !keyOpened.value;
    }}
  >
    <span class="roomy-only">Change the </span>key
  </button>
);

/** Only what differs from the simplest case is named, so that a newcomer meets no term before its lesson.
 * @param {{scene: Scene}} props */
function About({ scene }) {
  const { table, cluster, spreads } = scene;
  const tables = scene.schema.keyspaces.flatMap((keyspace) => keyspace.tables);
  const picks = offers("tables") && tables.length > 1 && table;
  const facts = [
    !picks && spreads.length === 1 && `table ${table?.name}`,
    count(cluster.nodes.length, "node"),
    table?.copies !== 1 && table?.replication,
    cluster.client !== "main" && `client ${cluster.client}`,
    cluster.consistency !== "ONE" && `consistency ${cluster.consistency}`,
    ...(cluster.links ?? []).map(({ a, b, delayUs }) => `${a} to ${b} ${latency(delayUs)}`),
    cluster.partitioner === "ordered" && "keys in byte order",
  ];
  return (
    <>
      {picks && <TablePickers tables={tables.map(({ id }) => id)} shown={table.id} beside={scene.query.with} />}
      <span class="clipped" data-is="facts" translate={false}>
        {facts.filter(Boolean).join(" · ")}
      </span>
      {losses.value?.text && !regrouping.value && (
        <b class="key-loss" data-is="lost">
          {losses.value.text}
        </b>
      )}
    </>
  );
}

/** @param {{tables: string[], shown: string, beside?: string}} props */
function TablePickers({ tables, shown, beside = "" }) {
  /** @param {string} table */
  function choose(table) {
    if (!compared.peek().includes(table)) compare(beside ? [beside, table] : []);
    select({ table });
  }
  return (
    <>
      <select
        class="button clipped"
        aria-label="Table"
        value={shown}
        onChange={({ currentTarget }) => choose(currentTarget.value)}
      >
        {tables.map((id) => (
          <option key={id}>{id}</option>
        ))}
      </select>
      <select
        class="button clipped"
        aria-label="Second table"
        translate={false}
        value={beside}
        onChange={({ currentTarget: { value } }) => compare(value ? [value, shown] : [])}
      >
        <option value="">alone</option>
        {tables.map((id) => id !== shown && <option key={id} value={id}>{`beside ${id}`}</option>)}
      </select>
    </>
  );
}
