// Prints the licence notices of everything that goes into the site or the binary.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { go, wasmTarget } from "./go.js";

/** @param {string} name @param {string} directory @param {string} [declared] The licence that a package names. */
function notice(name, directory, declared) {
  const files = readdirSync(directory).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(join(directory, file), "utf8").trim());
  if (texts.length === 0 && !declared) throw new Error(`${name} has no licence.`);
  return `${name}\n${"=".repeat(name.length)}\n\n${texts.join("\n\n") || `Licence: ${declared}`}\n`;
}

const moduleLine = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}";
const goModules = [
  go(["list", "-deps", "-f", moduleLine, "./cmd/ringside"]),
  go(["list", "-deps", "-f", moduleLine, "./wasm"], wasmTarget),
].flatMap((lines) => lines.split("\n").filter(Boolean));

const goRoot = go(["env", "GOROOT"]).trim();
// Some distributions install Go without its licence file.
const notices = [notice("Go", goRoot, "BSD-3-Clause, copyright The Go Authors")];
for (const line of [...new Set(goModules)].sort()) {
  const [name = "", directory = ""] = line.split("\t");
  notices.push(notice(name, directory));
}
/** @type {Record<string, {version: string, license?: string, dev?: boolean}>} */
const packages = JSON.parse(readFileSync("package-lock.json", "utf8")).packages;
for (const [directory, { version, license, dev }] of Object.entries(packages)) {
  if (directory && !dev && existsSync(directory)) {
    notices.push(notice(`${directory.split("node_modules/").at(-1)} ${version}`, directory, license));
  }
}
console.log(`Ringside bundles the following software.\n\n${notices.join("\n")}`);
