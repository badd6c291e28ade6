// Turns the bundler's modules into classic scripts, which web/start/parts.js loads. Chromium compiles a classic script
// when the service worker stores it, and keeps the result. It would compile a module again on every visit.
import { transformSync } from "esbuild";

/**
 * @param {Map<string, Buffer>} modules by name
 * @param {(name: string) => string[]} withImports gives a file and all that it imports at once
 * @param {string[]} first the modules that every visit loads, in order. Each request takes time, so each of these
 * takes its imports into its own file
 * @returns {Map<string, string>} the scripts, by name
 */
export function classicScripts(modules, withImports, first) {
  /** @param {string} name */
  const fileOf = (name) => first.find((owner) => withImports(owner).includes(name)) ?? name;
  /** @param {string} name */
  function loading(name) {
    const files = new Set(withImports(name).flatMap((needed) => (modules.has(needed) ? `./${fileOf(needed)}` : [])));
    return `ringsideParts.load("./${name}",${JSON.stringify([...files])})`;
  }
  /** @type {Map<string, string>} */
  const scripts = new Map();
  for (const [name, module] of modules) {
    const source = String(module).replace(/\bimport\("\.\/([\w-]+\.js)"\)/g, (_, part) => loading(part));
    const { code } = transformSync(source, { format: "cjs", minify: true, target: "es2022" });
    const part = `ringsideParts.add("./${name}",(module,require)=>{"use strict";${code}});`;
    scripts.set(fileOf(name), (scripts.get(fileOf(name)) ?? "") + part);
  }
  return scripts;
}
