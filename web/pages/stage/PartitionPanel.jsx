import { useInspection } from "../../session/inspect.js";
import { eventCursor, scene as finalScene, focus, select } from "../../session/session.js";
import { Empty } from "../../ui/Panel.jsx";
import { KeyDiagram } from "../../views/KeyDiagram.jsx";
import { Bigtable } from "../../views/partition/Bigtable.jsx";
import { PartitionPicture } from "../../views/partition/PartitionPicture.jsx";
import { Versions } from "../../views/partition/Versions.jsx";
import { keyText } from "../../views/rows/Card.jsx";
import { CommandButton } from "../controls/CommandButton.jsx";
import { DepthPanel } from "./DepthPanel.jsx";
import { chooseDepth, instruments, offers, pictureAt, pictures, show } from "./direction.js";
import { Finder } from "./Finder.jsx";
import { moving, skip } from "./player.js";

/** @import { Line, Partition, Scene, Table } from "../../engine/types" */
/** @import { Focus } from "../../session/focus.js" */
/** @import { Cue } from "../../views/cue.js" */

/** The finder and the versions ask about the present, which would run ahead of a command that is being shown. */
const showsPresent = () => !moving.value && eventCursor.value === undefined;

/** @param {Focus} change */
function look(change) {
  skip();
  select(change);
}

/** @param {{scene: Scene, cue: Cue}} props */
export function PartitionPanel({ scene, cue }) {
  const finding = pictureAt("partition") === "Tables" && showsPresent();
  function toggleFinder() {
    skip();
    eventCursor.value = undefined;
    show(finding ? pictures.partition[0] : "Tables");
  }
  /** @param {string} key */
  function open(key) {
    select({ key });
    show(pictures.partition[0]);
  }
  const key = instruments.value && scene.partition ? ` · ${keyText(scene.partition)}` : "";
  const about = scene.table && <span class="clipped" translate={false}>{`table ${scene.table.name}${key}`}</span>;
  const tools = scene.table && (offers("tables") || finding) && (
    <button type="button" class="button" aria-label="Find a partition" aria-pressed={finding} onClick={toggleFinder}>
      Find
    </button>
  );
  return (
    <DepthPanel at="partition" scene={scene} about={about} tools={tools}>
      {finding ? <Finder scene={scene} onOpen={open} /> : <CloseUp scene={scene} cue={cue} />}
    </DepthPanel>
  );
}

/** @param {{scene: Scene, cue: Cue}} props */
function CloseUp({ scene: { cluster, table, partition, query }, cue }) {
  if (!table)
    return (
      <Empty>There is no table yet. When you have one, this picture shows the rows that it stores together.</Empty>
    );
  if (!partition) {
    return (
      <div class="close-blank">
        <KeyDiagram parts={table.columns} explained />
        <p class="quiet">The table has no rows yet. An INSERT will create the first partition.</p>
      </div>
    );
  }
  const Picture = pictureAt("partition") === "Bigtable" ? Bigtable : PartitionPicture;
  const { row, column } = focus.value;
  const line = partition.lines.find(({ id }) => id === row);
  const final = finalScene.value;
  return (
    <Picture
      key={table.id}
      cluster={cluster}
      table={table}
      partition={partition}
      final={final?.query.table === table.id && final.query.key === partition.key ? final.partition : undefined}
      cue={cue}
      selection={{ row, column, around: query.around }}
      onSelect={look}
      onOpenNode={(node) => {
        look({ node });
        chooseDepth("storage");
      }}
      versions={line && column && <CellVersions key={`${row} ${column}`} line={line} column={column} />}
      actions={offers("tables") && <Actions table={table} partition={partition} line={line} />}
    />
  );
}

/** @param {{line: Line, column: string}} props */
function CellVersions({ line, column }) {
  const { answer, problem } = useInspection("cell", { around: line.kind === "row" ? line.id : "", column });
  return (
    <Versions
      line={line}
      column={column}
      contest={showsPresent() ? answer : undefined}
      lack={showsPresent() ? problem : "Its versions are listed when the command has ended."}
      onClose={() => select({ row: undefined, column: undefined })}
    />
  );
}

/** @param {{table: Table, partition: Partition, line?: Line}} props */
function Actions({ table, partition, line }) {
  const row = line?.kind === "row" ? line : undefined;
  const target = `FROM ${table.path} WHERE ${[partition.where, row?.where].filter(Boolean).join(" AND ")};`;
  return (
    <>
      <CommandButton command={`SELECT * ${target}`}>{row ? "Read row" : "Read"}</CommandButton>
      {row && !table.isView && <CommandButton command={`DELETE ${target}`}>Delete row</CommandButton>}
    </>
  );
}
