// Keeps the page true while a browser translates it. A translator replaces text nodes with <font> elements. Preact
// would then update nodes that are no longer in the page, and old numbers would stay on screen. So each replaced text
// node is put back, empty, beside its translation. When Preact next changes that element's children, the element gets
// its own text again, and the browser translates it again.
import { options } from "preact";

/** A translated element's own children in their own order, and what its emptied text nodes said.
 * @typedef {{order: Node[], texts: Map<Node, string>, reordered: boolean}} Original */

/** @type {WeakMap<Node, Original>} */
const originals = new WeakMap();

/** The page itself never makes one. @param {Node} node */
const isFont = (node) => node.nodeName === "FONT";

/** The children that an element had before some changes. @param {Node} parent @param {MutationRecord[]} changes */
function childrenBefore(parent, changes) {
  /** @type {Node[]} */
  const children = [...parent.childNodes];
  for (const { addedNodes, removedNodes, previousSibling } of changes.toReversed()) {
    const at = previousSibling ? children.indexOf(previousSibling) + 1 : 0;
    children.splice(at, addedNodes.length, ...removedNodes);
  }
  return children;
}

/** Makes each of an element's own nodes its child again, without changing what the reader sees.
 * @param {Node} parent @param {MutationRecord[]} changes those of the translator @param {MutationObserver} observer */
function adopt(parent, changes, observer) {
  const known = originals.get(parent);
  const order = known?.order ?? childrenBefore(parent, changes).filter((node) => !isFont(node));
  const texts = known?.texts ?? new Map();
  for (const node of order) {
    // The translator may have moved the node into a <font>.
    if (node instanceof Text && node.parentNode !== parent) node.replaceWith(node.cloneNode());
    while (node.parentElement && isFont(node.parentElement))
      node.parentElement.replaceWith(...wrapTexts(node.parentElement));
  }
  /** @type {Node | null} */
  let next = null;
  for (const node of order.toReversed()) {
    if (node instanceof Text) {
      observer.observe(node, { characterData: true });
      if (node.parentNode !== parent && !texts.has(node)) texts.set(node, node.data);
      if (texts.has(node)) node.data = "";
    }
    if (node.parentNode !== parent) parent.insertBefore(node, next);
    next = node;
  }
  const present = [...parent.childNodes].filter((node) => order.includes(node));
  originals.set(parent, { order, texts, reordered: present.some((node, i) => node !== order[i]) });
}

/** The children of a <font>, with each text in a <font> of its own. @param {Element} font */
const wrapTexts = (font) =>
  [...font.childNodes].map((child) => {
    if (!(child instanceof Text)) return child;
    const own = font.cloneNode();
    own.appendChild(child);
    return own;
  });

/** Takes the translation out of an element. @param {Node} parent @param {MutationRecord[]} changes those since */
function restore(parent, changes) {
  const { order, texts, reordered } = /** @type {Original} */ (originals.get(parent));
  originals.delete(parent);
  // "Show original" may put new text nodes in the place of the translation.
  const untranslated = changes.some(({ removedNodes }) => [...removedNodes].some(isFont));
  for (const node of [...parent.childNodes]) {
    if (isFont(node) || (untranslated && !order.includes(node))) node.remove();
  }
  for (const [node, text] of texts) if (!changes.some(({ target }) => target === node)) node.nodeValue = text;
  if (!reordered) return;
  // A node that Preact has just added stays in front of the node that it was put before.
  const nodes = [...parent.childNodes];
  const rankOf = (/** @type {ChildNode} */ node) => {
    const anchor = nodes.slice(nodes.indexOf(node)).find((other) => order.includes(other));
    return anchor ? order.indexOf(anchor) : order.length;
  };
  for (const node of nodes.toSorted((a, b) => rankOf(a) - rankOf(b))) parent.appendChild(node);
}

/** @param {MutationRecord[]} records @param {MutationObserver} observer */
function follow(records, observer) {
  const addsFont = (/** @type {MutationRecord} */ { addedNodes }) => [...addedNodes].some(isFont);
  /** @type {Map<Node, MutationRecord[]>} */
  const byParent = new Map();
  for (const record of records) {
    const parent = record.type === "childList" ? record.target : record.target.parentNode;
    if (parent && !isFont(parent)) byParent.get(parent)?.push(record) ?? byParent.set(parent, [record]);
  }
  for (const [parent, changes] of byParent) {
    if (changes.some(addsFont)) adopt(parent, changes, observer);
    else if (originals.has(parent)) restore(parent, changes);
  }
  observer.takeRecords();
}

/** Call it before the first render. It also tells the browser not to translate code. @param {HTMLElement} root */
export function allowTranslation(root) {
  new MutationObserver(follow).observe(root, { childList: true, subtree: true });
  const next = options.vnode;
  options.vnode = (vnode) => {
    const { type, props } = vnode;
    // The text of an option without a value is its value.
    const isCode = type === "code" || type === "pre" || (type === "option" && !("value" in props));
    if (isCode) Object.assign(props, { translate: false });
    next?.(vnode);
  };
}
