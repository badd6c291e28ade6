import { useLayoutEffect, useRef } from "preact/hooks";
import { beforePaint } from "./beforePaint.js";

/**
 * Keeps the first match of the first selector that has one in sight, without moving anything outside the box.
 * @param {string[]} selectors @param {unknown[]} when
 */
export function useReveal(selectors, when) {
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  function reveal() {
    const box = ref.current;
    const target = selectors.map((selector) => box?.querySelector(selector)).find(Boolean);
    if (!box || !target) return;
    const outer = box.getBoundingClientRect();
    const inner = target.getBoundingClientRect();
    const stickyHeading = Number.parseFloat(getComputedStyle(box).scrollPaddingTop) || 0;
    const toTop = inner.top - outer.top - stickyHeading;
    const toBottom = inner.bottom - outer.top - box.clientHeight;
    box.scrollTop += Math.min(toTop, Math.max(toBottom, 0));
  }
  useLayoutEffect(() => beforePaint(ref.current, reveal), when);
  return ref;
}
