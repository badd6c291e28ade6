import { signal } from "@preact/signals";
import { useContext } from "preact/hooks";
import { pointedAt } from "../stage/direction.js";
import { OwningLesson, useLanguage } from "./language.js";

/** @import { MarkedToken, Token, Tokens } from "marked" */

const mostMarks = 400;
const mostTableCells = 5000;

/** Deep nesting would hang the parser or overflow the stack, so a text with this much markup is shown as it is.
 * @param {string} text */
const tooDeep = (text) => text.split(/[*_~[>]|[-+.)]\s/, mostMarks + 1).length > mostMarks;

/** The parser fills short rows to the width of the header, so a small text could become millions of cells.
 * @param {string} text */
function tooManyCells(text) {
  const lines = text.split("\n");
  return lines.some((line) => (line.split("|").length - 1) * lines.length > mostTableCells);
}

/** The glossary, once it has loaded. */
export const terms = signal(/** @type {import("../../session/course/types").Step[]} */ ([]));

/** A glossary's title gives a term's other names in brackets, as in "Datacenter (DC, data center)".
 * @param {string} title */
export const namesIn = (title) =>
  title
    .toLowerCase()
    .split(/\s*[(),]\s*/)
    .filter(Boolean);

/** @param {string} words */
function definitionOf(words) {
  const entry = terms.value.find(({ title }) =>
    namesIn(title).some((name) => ["", "s", "es"].some((end) => name + end === words)),
  );
  return entry?.blocks[0].text.replace(/[`*]/g, "").replace(/\s+/g, " ");
}

/** Markdown as elements. It never passes through innerHTML, so HTML in a lesson stays text. @param {{text: string}} props */
export function Prose({ text }) {
  const lexer = useLexer();
  return (
    <div class="prose" {...useLanguage()}>
      {tooDeep(text) || tooManyCells(text) ? text : draw(lexer.lex(text))}
    </div>
  );
}

/** @param {{text: string}} props */
export function InlineProse({ text }) {
  const lexer = useLexer();
  return (
    <span class="inline-prose" {...useLanguage()}>
      {tooDeep(text) ? text : draw(lexer.inlineTokens(text))}
    </span>
  );
}

/** A parser that knows the labels of the lesson's images. */
function useLexer() {
  // The library takes about 10 ms to start. With require, a page without prose does not start it.
  const lexer = new (require("marked").Lexer)();
  for (const [label, href] of Object.entries(useContext(OwningLesson).images ?? {})) {
    lexer.tokens.links[label] = { href, title: null };
  }
  return lexer;
}

/** @param {Token[]} tokens @returns {import("preact").ComponentChild[]} */
const draw = (tokens) => tokens.map((token) => drawToken(/** @type {MarkedToken} */ (token)));

/** @param {MarkedToken} token */
function drawToken(token) {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{draw(token.tokens)}</p>;
    case "heading":
      return <h3>{draw(token.tokens)}</h3>;
    case "blockquote":
      return <blockquote>{draw(token.tokens)}</blockquote>;
    case "list":
      return token.ordered ? <ol>{draw(token.items)}</ol> : <ul>{draw(token.items)}</ul>;
    case "list_item":
      return <li>{draw(token.tokens)}</li>;
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "strong":
      return drawTerm(token.text.toLowerCase().replace(/\s+/g, " "), draw(token.tokens));
    case "em":
      return <em>{draw(token.tokens)}</em>;
    case "br":
      return <br />;
    case "link":
      return drawLink(token.href, draw(token.tokens));
    case "image":
      return drawImage(token);
    case "table":
      return drawTable(token);
    case "escape":
      return token.text;
    case "text":
      return token.tokens ? draw(token.tokens) : token.text;
    default:
      return token.raw;
  }
}

/** Only an image that is inside the lesson is shown, so that reading a lesson makes no request.
 * @param {Tokens.Image} image */
function drawImage({ href, text }) {
  if (/^data:image\/(png|jpeg|gif|webp|avif|svg\+xml)[;,]/.test(href)) {
    return <img class="lesson-image" alt={text} src={href} />;
  }
  return (
    <span class="quiet" lang="en" dir="ltr">
      [An image that is not inside this lesson: {drawLink(href, text || href)}]
    </span>
  );
}

/** @param {Tokens.Table} table */
function drawTable({ header, rows }) {
  /** @param {Tokens.TableCell[]} cells @param {"th" | "td"} Cell */
  const drawRow = (cells, Cell) => (
    <tr>
      {cells.map(({ align, tokens }, i) => (
        <Cell key={i} style={{ textAlign: align }}>
          {draw(tokens)}
        </Cell>
      ))}
    </tr>
  );
  return (
    <table>
      <thead>{drawRow(header, "th")}</thead>
      <tbody>{rows.map((cells) => drawRow(cells, "td"))}</tbody>
    </table>
  );
}

/** What the stage calls the things that terms name, where that is not the term itself. @type {Record<string, string>} */
const things = {
  "partition key": "key",
  "clustering column": "clustering",
  "clustering order": "clustering",
  "virtual node": "range",
  "token range": "range",
  "commit log": "commit-log",
  "static column": "static",
  sparse: "absent",
  ttl: "expiring",
  "hot key": "hot",
};

/** Lights what a phrase names while the pointer or the focus is on it. @param {string} phrase */
function pointing(phrase) {
  const point = (/** @type {string} */ at) => () => {
    pointedAt.value = at;
  };
  const [on, off] = [point(phrase), point("")];
  return { "data-names": phrase, onMouseEnter: on, onFocus: on, onMouseLeave: off, onBlur: off };
}

/** @param {string} term @param {import("preact").ComponentChildren} label */
function drawTerm(term, label) {
  const one = term.replace(/s$/, "");
  return (
    <strong title={definitionOf(term)} {...pointing(Object.hasOwn(things, one) ? things[one] : one)}>
      {label}
    </strong>
  );
}

/** @param {string} href @param {import("preact").ComponentChildren} label */
function drawLink(href, label) {
  if (href.startsWith("@")) {
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the focus lights the thing, as the pointer does
      <span class="names" tabIndex={0} {...pointing(href.slice(1).replaceAll("/", " "))}>
        {label}
      </span>
    );
  }
  if (href.startsWith("#/")) return <a href={href}>{label}</a>;
  if (!/^https?:\/\//.test(href)) return label;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {label}
    </a>
  );
}
