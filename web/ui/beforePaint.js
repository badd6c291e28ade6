/**
 * Measures once the browser has laid out its next frame, and again whenever an element changes size. To measure sooner
 * would lay out the page while a command is still waiting.
 * @param {Element | null} element @param {() => void} measure @returns {() => void} stops it
 */
export function beforePaint(element, measure) {
  const observer = new ResizeObserver(measure);
  if (element) observer.observe(element);
  return () => observer.disconnect();
}
