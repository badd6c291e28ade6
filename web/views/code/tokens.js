// Finds the parts of a script that get a colour. A parser would add a tenth to the page's scripts.
import { keywords, tools, typeNames } from "./vocabulary.js";

const coloured = new Set([...keywords, ...tools, ...typeNames].map((word) => word.toLowerCase()));

/** A comment or a string that is still open takes the rest of the text. A quoted name has no colour. */
const kinds = {
  comment: /(?:--|\/\/|#).*|\/\*[\s\S]*?(?:\*\/|$)/,
  string: /'[^']*'?|\$\$[\s\S]*?(?:\$\$|$)/,
  number: /(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|0x[\da-f]*|\d+(?:\.\d+)?(?:e[+-]?\d+)?|true|false|null)\b/,
  word: /"[^"\n]*"|\w+/,
};
const names = Object.keys(kinds);
const anyToken = new RegExp(
  Object.values(kinds)
    .map(({ source }) => `(${source})`)
    .join("|"),
  "gi",
);

/** @param {string} text @returns {Generator<{from: number, to: number, name: string}>} `name` is a class of code.css */
export function* tokensIn(text) {
  for (const match of text.matchAll(anyToken)) {
    const kind = names.find((_, i) => match[i + 1]);
    if (kind === "word" && !coloured.has(match[0].toLowerCase())) continue;
    yield { from: match.index, to: match.index + match[0].length, name: `token-${kind === "word" ? "keyword" : kind}` };
  }
}
