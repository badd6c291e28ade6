// Rewrites commands that were saved with the first release, so that they still do what they did. These are the rules of
// engine/version1, for saved work that is read before the engine has loaded. Both have the same test cases.

const quoted = /'[^']*'|"[^"]*"|\$\$.*?\$\$/.source;
const comment = /(?:--|\/\/|#)[^\r\n]*|\/\*.*?\*\//.source;
const copiedRows = /\bFROM\s+STDIN\b.*?(?:^[ \t]*\\\.|$(?!.))/.source;
const tool = /\b(?:nodetool|sim)[ \t](?:(?!--\s|\/[/*])[^\r\n;#])*/.source;
const compaction = /\bcompaction\s*=\s*\{[^{}]*\}/.source;
const parts = new RegExp(`(${tool})|(${compaction})|${copiedRows}|${quoted}|${comment}`, "gims");

/** The start of a command, what the rest of it has and lacks, and the word to put between the two.
 * @type {[RegExp, RegExp, RegExp, string][]} */
const rules = [
  [/^nodetool(?:\s+-[^\s=]+[\s=]+\S+)*\s+repair(?!\S)/i, /^/, /\s--?full\b/i, "--full"],
  [
    /^nodetool(?:\s+-[^\s=]+[\s=]+\S+)*\s+decommission(?!\S)/i,
    /^/,
    /\s(?:-f|--force|--ignore-system-keyspaces)\b/i,
    "--ignore-system-keyspaces",
  ],
  [/^sim\s+reset/i, /\sdcs\b/i, /\stokens\b/i, "tokens=aligned"],
  [/^sim\s+add\s+\S+/i, /\sdc\b/i, /\stokens\b/i, "tokens=aligned"],
];

/** @param {string} line */
function upgradeTool(line) {
  for (const [start, has, lacks, word] of rules) {
    const head = start.exec(line)?.[0];
    const rest = line.slice(head?.length);
    if (head && has.test(rest) && !lacks.test(rest)) return `${head} ${word}${rest}`;
  }
  return line;
}

const threshold = /'(?:min|max)_threshold'\s*:\s*'?\w+'?/.source;
const thresholds = new RegExp(`,\\s*${threshold}|(?<=\\{\\s{0,80})(?:${threshold}\\s*,\\s*)+`, "g");

/** These options had no effect on unified compaction, and Cassandra refuses them. @param {string} option */
const withoutThresholds = (option) =>
  option.includes("UnifiedCompactionStrategy")
    ? option.replace(thresholds, (entry) => entry.replace(/[^\n]/g, ""))
    : option;

/** @param {string} script */
export const upgrade = (script) =>
  script.replace(parts, (part, line, option) => (line ? upgradeTool(line) : option ? withoutThresholds(option) : part));
