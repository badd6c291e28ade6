import { useEffect } from "preact/hooks";
import { openSession, restore, select } from "../../session/session.js";
import { Scroller } from "../../ui/Panel.jsx";
import { CommandButton } from "../controls/CommandButton.jsx";
import { Controls } from "../controls/Controls.jsx";
import { showPlace } from "../stage/place.js";
import { Key } from "./Designs.jsx";
import { DesignName } from "./parts.jsx";
import { table } from "./script.js";
import { comparison, home, visit } from "./state.js";

/** The side panel while a design's cluster is on the stage. It is rebuilt from its script, in a session of its own. */
export function Inside() {
  const wanted = visit.value;
  const design = wanted && comparison.value.designs[wanted.index];
  useEffect(() => {
    if (!wanted || !design) return location.replace(home.peek());
    const { findings, place, query } = wanted;
    openSession("lab");
    restore(query ? [findings.script, query] : [findings.script]);
    if (query) return;
    select({ table });
    if (place) showPlace(place);
  }, [wanted]);
  if (!wanted || !design) return null;
  return (
    <section class="panel lab-inside" aria-label="Design">
      <Scroller>
        <a href={home.value}>← Back to the comparison</a>
        <h2>
          <DesignName index={wanted.index} />
        </h2>
        <Key design={design} />
        <p class="quiet">
          This is a copy of the design's cluster. Nothing that you do here changes the comparison or the sandbox.
        </p>
        {wanted.findings.answers.map(({ result }, i) => (
          <CommandButton key={i} command={result.command}>
            {comparison.value.questions[i]?.name}
          </CommandButton>
        ))}
        <Controls />
      </Scroller>
    </section>
  );
}
