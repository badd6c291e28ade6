// Does to a page what Chrome's translation does. It runs inside the page, and so holds its own helpers.

/** An init script. Each text gets «marks» around it, as it appears. With `reorder`, as in a language with another order
 * of words, the parts of each paragraph are reversed and put in one <font>. */
export function translateAlways({ reorder = false } = {}) {
  const font = (...children) => {
    const element = document.createElement("font");
    element.append(...children);
    return element;
  };
  const isWanted = ({ data, parentElement: parent }) =>
    data.trim() && parent.translate && !parent.closest("font, svg, textarea");
  function translate() {
    const walker = document.createTreeWalker(document.querySelector("#app") ?? new Text(), NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) if (isWanted(walker.currentNode)) texts.push(walker.currentNode);
    const parents = new Set(texts.map((text) => text.parentElement));
    for (const text of texts) {
      if (!text.isConnected) continue;
      // Neighbouring text nodes become one translation.
      let words = text.data;
      while (text.nextSibling instanceof Text) {
        words += text.nextSibling.data;
        text.nextSibling.remove();
      }
      text.replaceWith(font(font(`«${words}»`)));
    }
    for (const parent of parents) {
      if (reorder && parent.localName === "p") parent.append(font(...[...parent.childNodes].reverse()));
    }
  }
  window.translateNow = translate;
  setInterval(translate, 30);
}
