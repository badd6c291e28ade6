// Fails if a download is too large: what loads before the first command, which the build lists, or the whole site.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const site = "dist/site";

/** @param {string[]} names */
const gzippedBytes = (names) =>
  names.reduce((sum, name) => sum + gzipSync(readFileSync(join(site, name)), { level: 9 }).length, 0);

/** @param {number} bytes */
const kB = (bytes) => Math.round(bytes / 1000).toLocaleString("en");

/** @param {string} label @param {string[]} names @param {number} limitBytes */
function check(label, names, limitBytes) {
  const bytes = gzippedBytes(names);
  console.log(`| **${label}** | **${kB(bytes)}** | ${kB(limitBytes)} |`);
  if (bytes <= limitBytes) return;
  console.error(`${label}: ${bytes - limitBytes} bytes over the limit.`);
  process.exitCode = 1;
}

/** @type {string[]} */
const startUp = JSON.parse(readFileSync("dist/start-up.json", "utf8"));
const parts = { Engine: /\.xz$/, Scripts: /\.js$/, Fonts: /\.woff2$/, "Styles, page and icon": /\.(css|html|svg)$/ };

console.log("| Part | kB | Limit |\n|---|---|---|");
for (const [label, pattern] of Object.entries(parts)) {
  console.log(`| ${label} | ${kB(gzippedBytes(startUp.filter((name) => pattern.test(name))))} | |`);
}
check("Before the first command", startUp, 2_000_000);
check("The whole site, which is stored for offline use", readdirSync(site), 2_600_000);
