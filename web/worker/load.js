import { connect } from "./program.js";
import { unpacked } from "./unpack.js";

/** @import { Role } from "./program.js" */

/** @type {((fraction: number) => void) | undefined} */
let onProgress;

async function download() {
  // A page may have no storage.
  const stored = await self.caches?.match(ENGINE_FILE).catch(() => {});
  // As a blob, the service worker's unpacked copy is read in one piece, which takes half as long as a stream.
  if (stored) return WebAssembly.compile(await (await stored.blob()).arrayBuffer());
  const response = await fetch(ENGINE_FILE);
  if (!response.ok) throw new Error(`The server answered ${response.status} for the engine.`);
  let loadedBytes = 0;
  const wasm = unpacked(response, (bytes) => {
    loadedBytes += bytes;
    onProgress?.(loadedBytes / ENGINE_BYTES);
  });
  return WebAssembly.compileStreaming(wasm);
}

/** @param {Role} role @param {WebAssembly.Module} [compiled] */
async function start(role, compiled) {
  const module = compiled ?? (await download());
  const { memory } = await connect(module, role);
  // The benchmark reads its size.
  Object.assign(self, { engineMemory: memory });
  return module;
}

// No request reaches the worker while the page is busy with its first drawing, so the first one does not wait for it.
const first = self.name === "first" ? start("engine") : undefined;
// A request reports a failure.
first?.catch(() => {});

/**
 * @param {{role: Role, compiled?: WebAssembly.Module}} request
 * @param {(fraction: number) => void} report
 * @returns {Promise<WebAssembly.Module>} from which another worker can start without a download
 */
export function loadEngine({ role, compiled }, report) {
  onProgress = report;
  return first ?? start(role, compiled);
}
