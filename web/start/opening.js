// Shows a newcomer the first step of lesson 1 while the page's scripts load. The build has drawn it into index.html.
// app.js replaces it, and passes on a press of its button.

function isNewcomer() {
  try {
    return !location.hash && !location.search && !Object.keys(localStorage).some((key) => key.startsWith("ringside"));
  } catch {
    return false;
  }
}

/** Resolves once it is on screen, because the page's script would hold up its frame. */
export async function showOpening() {
  if (!isNewcomer()) return;
  const drawing = /** @type {HTMLTemplateElement} */ (document.getElementById("opening"));
  document.getElementById("app")?.append(drawing.content);
  // The picture was drawn for one size of window.
  const picture = /** @type {HTMLElement} */ (document.querySelector(".cluster-picture"));
  const drawn = /** @type {SVGSVGElement} */ (picture.querySelector(".cluster-wires")).viewBox.baseVal;
  picture.style.zoom = String(Math.min(picture.clientWidth / drawn.width, picture.clientHeight / drawn.height));
  const button = /** @type {HTMLElement} */ (document.querySelector(".onward"));
  button.onclick = () => {
    button.textContent = "Starting…";
    button.dataset.pressed = "yes";
  };
  // A press would give no click if app.js replaced the button before it was let go.
  button.onmousedown = (event) => event.button === 0 && button.click();
  // A hidden tab has no frames.
  if (!document.hidden) await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}
