import { namesIn } from "../lesson/Prose.jsx";

/** The entries that hold every word. One with exactly that name comes first, then those with the words in their title.
 * @param {import("../../session/course/types").Step[]} entries @param {string} query */
export function search(entries, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const holdsAll = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
  const found = entries.filter(({ title, blocks }) => holdsAll([title, ...blocks.map(({ text }) => text)].join(" ")));
  const rank = (/** @type {string} */ title) =>
    Number(namesIn(title).includes(words.join(" "))) + Number(holdsAll(title));
  return found.sort((a, b) => rank(b.title) - rank(a.title));
}
