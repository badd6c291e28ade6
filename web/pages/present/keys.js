import { enlarged, toggleEnlarged, viewNames } from "../../ui/mode.js";
import { notesShown } from "../lesson/progress.js";
import { current } from "../route.js";
import { toggleHiding } from "../stage/player.js";
import { clicker, togglePresenting } from "./clicker.js";

function toggleNotes() {
  notesShown.value = !notesShown.value;
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen().catch(() => {});
}

/** @type {{shown: string, meaning: string, keys: string[], act(key: string): void}[]} */
export const bindings = [
  {
    shown: "PageDown → ↓",
    meaning: "Finish the motion, or reveal the next thing",
    keys: ["PageDown", "ArrowRight", "ArrowDown"],
    act: clicker.next,
  },
  {
    shown: "PageUp ← ↑",
    meaning: "Hide the last thing again",
    keys: ["PageUp", "ArrowLeft", "ArrowUp"],
    act: clicker.previous,
  },
  { shown: "Shift+→", meaning: "Next event", keys: ["Shift+ArrowRight"], act: clicker.nextEvent },
  { shown: "Shift+←", meaning: "Previous event", keys: ["Shift+ArrowLeft"], act: clicker.previousEvent },
  { shown: "Home", meaning: "First step", keys: ["Home"], act: clicker.first },
  { shown: "R", meaning: "Reset", keys: ["r"], act: clicker.reset },
  { shown: "H", meaning: "Hide each result until the next press", keys: ["h"], act: toggleHiding },
  { shown: "N", meaning: "Speaker notes", keys: ["n"], act: toggleNotes },
  {
    shown: "1 2 3 4",
    meaning: "Cluster, Partition, Storage or Result alone",
    keys: ["1", "2", "3", "4"],
    act: (key) => toggleEnlarged(viewNames[Number(key) - 1]),
  },
  { shown: "F", meaning: "Full screen", keys: ["f"], act: toggleFullScreen },
  { shown: "Esc", meaning: "Show the whole page again, or stop presenting", keys: ["Escape"], act: togglePresenting },
];

/** Whether a box has more to show in an arrow key's direction. @param {HTMLElement} box @param {string} key */
function scrollsWith(box, key) {
  const room = {
    ArrowUp: box.scrollTop,
    ArrowLeft: box.scrollLeft,
    ArrowDown: box.scrollHeight - box.clientHeight - box.scrollTop,
    ArrowRight: box.scrollWidth - box.clientWidth - box.scrollLeft,
  }[key];
  return box.matches(".scroller") && room !== undefined && room > 1;
}

/** PageUp and PageDown are the clicker's even in the editor. Other keys go first to whatever can use them.
 * @param {KeyboardEvent} event */
function isTaken({ key, target }) {
  const element = /** @type {HTMLElement} */ (target);
  if (current.value.wide && key !== "Escape" && key !== "f") return true;
  if (key.startsWith("Page")) return false;
  if (key === "Escape" && (enlarged.value || document.querySelector(":popover-open, .panel.history"))) return true;
  return element.isContentEditable || element.matches("input, textarea, select") || scrollsWith(element, key);
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
  const name = event.key.length === 1 ? event.key.toLowerCase() : `${event.shiftKey ? "Shift+" : ""}${event.key}`;
  const binding = bindings.find(({ keys }) => keys.includes(name));
  if (!binding) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) binding.act(name);
}
