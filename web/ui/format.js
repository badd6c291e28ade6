// A picture writes hundreds of numbers, and toLocaleString would look the language up for each. The first use of Intl
// takes about 20 ms, so the page's start does without it.
/** @type {Intl.NumberFormat | undefined} */
let english;

/** A number with commas between its thousands, and up to three decimals. @param {number} n */
export function grouped(n) {
  if (Math.abs(n) < 1000) return String(Math.round(n * 1000) / 1000);
  english ??= new Intl.NumberFormat("en");
  return english.format(n);
}

/** @param {number} n @param {string} noun @param {string} [plural] */
export const count = (n, noun, plural = `${noun}s`) => `${grouped(n)} ${n === 1 ? noun : plural}`;

/** Names a few things, or counts many. @param {string[]} names @param {string} [noun] */
export function list(names, noun = "node") {
  if (names.length > 6) return count(names.length, noun);
  return names.length < 2 ? names.join("") : `${names.slice(0, -1).join(", ")} and ${names.at(-1)}`;
}

/** Puts n2 before n10. @param {string} a @param {string} b */
export const byNodeNumber = (a, b) => a.length - b.length || Number(a > b) - Number(a < b);

/** A moment in the user's time zone, such as "2 Jan 2027, 16:04". @param {number} ms since 1970 */
export function dateAndTime(ms) {
  const [, month, day, year, time] = new Date(ms).toString().split(" ");
  return `${Number(day)} ${month} ${year}, ${time?.slice(0, 5)}`;
}

/** @param {number} n */
export function bytes(n) {
  if (n < 1024) return `${n} B`;
  return n < 1024 ** 2 ? `${(n / 1024).toFixed(1)} KiB` : `${(n / 1024 ** 2).toFixed(1)} MiB`;
}

/** @type {[string, number][]} */
const units = [
  ["d", 86400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
];

/** A span of time in its two largest units, such as "9d 23h". @param {number} seconds */
export function duration(seconds) {
  const first = units.findIndex(([, size]) => seconds >= size);
  if (first < 0) return seconds > 0 ? `${Math.round(seconds * 1000)}ms` : "0s";
  const [name, size] = units[first];
  const [nextName, nextSize] = units[first + 1] ?? ["", Infinity];
  const rest = Math.floor((seconds % size) / nextSize);
  return `${Math.floor(seconds / size)}${name}${rest ? ` ${rest}${nextName}` : ""}`;
}

/** A time of the model, such as "0.55 ms" or "160.1 ms". It rounds as the engine's sentences do.
 * @param {number} micros */
export function latency(micros) {
  const step = micros < 10_000 ? 10 : 100;
  return `${grouped((Math.round(micros / step) * step) / 1000)} ms`;
}

/** @param {string} text @param {number} most */
export const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** @param {...(string | false | undefined)} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** The start of a script, on one line. A command that ended with its line gets a semicolon instead.
 * @param {string} script */
export const oneLine = (script) =>
  shorten(script, 400)
    .replace(/^((?:sim|nodetool|sstabledump|consistency)\b.*[^;\s])\s*\n/gim, "$1;\n")
    .replace(/\s*\n\s*/g, " ");

/** Bytes in pairs of hex digits, of which there may be only the first. @param {{hex: string, length: number}} run */
export const spacedHex = ({ hex, length }) => hex.replace(/..(?=.)/g, "$& ") + (hex.length < 2 * length ? " …" : "");

/** A latency with the two or three digits that a reader needs. @param {number} micros */
export function roughTime(micros) {
  if (micros >= 1e6) return `${Number((micros / 1e6).toFixed(1))} s`;
  return `${Number((micros / 1e3).toFixed(micros < 1e4 ? 1 : 0))} ms`;
}
