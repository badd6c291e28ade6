import "go-runtime";
import { unpacked } from "./unpack.js";

/** 128 MiB, in pages of 64 KiB. */
const startingPages = 2048;

/** @type {((fraction: number) => void) | undefined} */
let onProgress;

async function download() {
  const response = await fetch(new URL(ENGINE_FILE, import.meta.url));
  if (!response.ok) throw new Error(`The server answered ${response.status} for the engine.`);
  let loadedBytes = 0;
  const wasm = unpacked(response, (bytes) => {
    loadedBytes += bytes;
    onProgress?.(loadedBytes / ENGINE_BYTES);
  });
  return WebAssembly.compileStreaming(wasm);
}

// No request reaches the worker while the page is busy with its first drawing, so the download does not wait for one.
const downloading = self.name === "first" ? download() : undefined;
// The request reports a failure.
downloading?.catch(() => {});

/**
 * Starts the Go program, which then defines ringsideCall.
 * @param {{role: string, compiled?: WebAssembly.Module}} request `role` is the name that wasm/main.go starts under
 * @param {(fraction: number) => void} report
 * @returns {Promise<WebAssembly.Module>} from which another worker can start without a download
 */
export async function loadEngine({ role, compiled }, report) {
  onProgress = report;
  const module = /** @type {WebAssembly.Module} */ (compiled ?? (await downloading));
  const go = new Go();
  go.argv = [role];
  const instance = await WebAssembly.instantiate(module, go.importObject);
  const memory = /** @type {WebAssembly.Memory} */ (instance.exports.mem);
  // Go would grow it in small steps, and each step is slow. A page that is not used takes no real memory.
  memory.grow(startingPages);
  // The benchmark reads its size.
  Object.assign(self, { engineMemory: memory });
  go.run(instance);
  return module;
}
