// Shows how things got where they are. A picture only says where each thing is now, and names it with data-thing.
import { useLayoutEffect, useRef } from "preact/hooks";
import { beforePaint } from "./beforePaint.js";

/** @typedef {{left: number, top: number}} Spot */

const easing = "cubic-bezier(0.45, 0, 0.2, 1)";
/** More things than this cannot be followed by eye, and would cost frames. */
const mostMoving = 160;

/**
 * After each change of `cause`, a thing that has moved slides from where it was. A new thing flies from the first
 * of the things in its data-from (separated by |) that was there before, or else fades in. A thing with
 * data-still does neither.
 * @param {unknown} cause @param {number} ms 0 for no motion
 * @param {boolean} [rests] whether nothing is being played, so that the places are not needed before the next frame
 */
export function useMotion(cause, ms, rests) {
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  const last = useRef(/** @type {{spots: Map<string, Spot>, running: Animation[]} | undefined} */ (undefined));
  useLayoutEffect(() => {
    if (!ref.current) return;
    for (const animation of last.current?.running ?? []) animation.cancel();
    const things = [.../** @type {NodeListOf<HTMLElement>} */ (ref.current.querySelectorAll("[data-thing]"))];
    function measure() {
      const spots = new Map(things.map((thing) => [nameOf(thing), thing.getBoundingClientRect()]));
      const before = last.current?.spots;
      last.current = { spots, running: before && ms > 0 ? animate(things, before, spots, ms) : [] };
    }
    return rests && ms === 0 ? beforePaint(ref.current, measure) : measure();
  }, [cause]);
  return ref;
}

const nameOf = (/** @type {HTMLElement} */ thing) => thing.dataset.thing ?? "";

/** @param {HTMLElement[]} things parents first @param {Map<string, Spot>} before @param {Map<string, Spot>} after
 * @param {number} ms */
function animate(things, before, after, ms) {
  /** @type {Animation[]} */
  const running = [];
  /** How far each thing starts from its place. @type {Map<Element | null | undefined, [number, number]>} */
  const shifts = new Map();
  for (const thing of things) {
    const parent = thing.parentElement?.closest("[data-thing]");
    const [carriedX, carriedY] = shifts.get(parent) ?? [0, 0];
    const stayed = before.get(nameOf(thing));
    const origins = (thing.dataset.from ?? "").split("|").map((name) => before.get(name));
    const from = stayed ?? origins.find(Boolean);
    const to = /** @type {Spot} */ (after.get(nameOf(thing)));
    shifts.set(thing, from ? [from.left - to.left, from.top - to.top] : [carriedX, carriedY]);
    if (running.length >= mostMoving || thing.dataset.still) continue;
    if (!from) {
      const appearsWithParent = parent instanceof HTMLElement && !before.has(nameOf(parent));
      if (!appearsWithParent) running.push(thing.animate({ opacity: [0, 1] }, { duration: ms * 0.3 }));
      continue;
    }
    const [x, y] = [from.left - to.left - carriedX, from.top - to.top - carriedY];
    if (Math.abs(x) + Math.abs(y) < 1) continue;
    const translate = [`${x}px ${y}px`, "0 0"];
    // Neighbours part first, so that a newcomer flies into a gap.
    if (stayed) running.push(thing.animate({ translate }, { duration: ms * 0.5, easing }));
    else running.push(...flyIn(thing, translate, ms));
  }
  return running;
}

/** One animation of both properties would make the browser paint the page in every frame.
 * @param {HTMLElement} thing @param {string[]} translate @param {number} ms */
const flyIn = (thing, translate, ms) => [
  thing.animate({ translate }, { delay: ms * 0.2, duration: ms * 0.7, easing, fill: "backwards" }),
  thing.animate({ zIndex: [3, 3] }, { duration: ms * 0.9 }),
];

/** Where a part of the page is that marks itself with data-anchor. @param {string} name */
export function anchor(name) {
  const boxes = [...document.querySelectorAll(`[data-anchor="${name}"]`)].map((part) => part.getBoundingClientRect());
  return boxes.find(({ width, height }) => width > 0 && height > 0);
}

/**
 * Flies copies of elements between their own places and the middle of another, above the whole page.
 * @param {HTMLElement[]} elements @param {DOMRect} other @param {"from" | "to"} direction
 * @param {(index: number) => {duration: number, delay?: number}} timingOf @returns {() => void} ends the flights
 */
export function flyCopies(elements, other, direction, timingOf) {
  // All are measured before any is added, so that the page is laid out once.
  const ends = elements.map(copyOf).map(({ copy, own }, i) => {
    document.body.append(copy);
    const [x, y] = [other.left + (other.width - own.width) / 2, other.top + (other.height - own.height) / 2];
    const away = `${x - own.left}px ${y - own.top}px`;
    const translate = direction === "to" ? ["0 0", away] : [away, "0 0"];
    const flight = copy.animate({ translate }, { ...timingOf(i), easing, fill: "both" });
    const hidden = direction === "from" ? elements[i].animate({ opacity: [0, 0] }, timingOf(i)) : undefined;
    const end = () => {
      copy.remove();
      hidden?.cancel();
    };
    flight.onfinish = end;
    return end;
  });
  return () => {
    for (const end of ends) end();
  };
}

/** @param {HTMLElement} element */
function copyOf(element) {
  const own = element.getBoundingClientRect();
  const { fontSize, gridTemplateColumns } = getComputedStyle(element);
  const copy = /** @type {HTMLElement} */ (element.cloneNode(true));
  for (const part of [copy, ...copy.querySelectorAll("[data-is]")]) part.removeAttribute("data-is");
  copy.classList.add("flying");
  copy.inert = true;
  const [left, top, width] = [own.left, own.top, own.width].map((length) => `${length}px`);
  Object.assign(copy.style, { left, top, width, fontSize, gridTemplateColumns });
  return { copy, own };
}
