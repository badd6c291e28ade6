import { useRef } from "preact/hooks";
import { Menu, MenuItem } from "../../ui/Menu.jsx";
import { enlarged, toggleEnlarged } from "../../ui/mode.js";
import { complain } from "../../ui/notices.js";
import { Panel } from "../../ui/Panel.jsx";

/** @import { ComponentChildren } from "preact" */

/**
 * A panel that can have the window to itself, and be saved as a drawing.
 * @param {Omit<Parameters<typeof Panel>[0], "boxRef" | "class"> & {menu?: ComponentChildren}} props
 */
export function ViewPanel({ tools, menu, ...panel }) {
  const id = panel.name.toLowerCase();
  const alone = enlarged.value === id;
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  async function save() {
    const { saveDrawing } = await import("../../ui/drawing/drawing.js");
    // A picture that scrolls names itself, so that all of it is saved.
    const view = /** @type {HTMLElement} */ (ref.current?.querySelector("[data-drawing]") ?? ref.current);
    await saveDrawing(view, view.dataset.drawing ?? panel.name);
  }
  const allTools = (
    <>
      {tools}
      <div class="panel-tools">
        <Menu label={`${panel.name} menu`}>
          {menu}
          {menu && <hr />}
          <MenuItem onClick={() => save().catch(complain)}>Save as SVG</MenuItem>
          <MenuItem onClick={() => toggleEnlarged(id)}>{alone ? "Leave full screen" : "Full screen"}</MenuItem>
        </Menu>
      </div>
    </>
  );
  return <Panel {...panel} class={alone && "enlarged"} boxRef={ref} tools={allTools} />;
}
