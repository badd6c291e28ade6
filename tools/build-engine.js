// Compiles the engine to WebAssembly and packs it for download. docs/figures.md says what each step saves.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import SevenZip from "7z-wasm";
import { deltaCoder } from "../web/worker/deltas.js";
import { go, wasmTarget } from "./go.js";
import { stripLineTables } from "./strip-lines.js";
import { shortenJumps } from "./wasm-jumps.js";
import { memoryOf, withMemory } from "./wasm-memory.js";
import { foldOffsets } from "./wasm-offsets.js";
import { started, withoutInitializers } from "./wasm-start.js";

/** With no checksum, which would add a tenth to the unpacking. @param {Uint8Array} bytes */
async function xz(bytes) {
  const sevenZip = await SevenZip({ print() {} });
  sevenZip.FS.writeFile("in", bytes);
  sevenZip.callMain(["a", "-txz", "-m0=LZMA2:d=16m:pb=0:lc=4:fb=273:mc=200", "-mcrc=0", "-mmt=off", "out.xz", "in"]);
  return sevenZip.FS.readFile("out.xz");
}

/** Go skips linking when its output is up to date, so the binary is kept between builds. */
const linked = "dist/engine.wasm";

/** What Go has linked, as a browser gets it. @param {string[]} [environment] for Go's runtime, such as "GOGC=50" */
export async function rewriteEngine(environment = []) {
  const wasm = foldOffsets(shortenJumps(readFileSync(linked)));
  const memory = memoryOf(wasm);
  const names = stripLineTables(memory);
  return withoutInitializers(await started(withMemory(wasm, memory), environment), names);
}

/** The engine as an xz file. Gzip alone would leave it over the download budget. */
export async function buildEngine() {
  const cache = "dist/packed";
  const flags = readFileSync("tools/wasm.goflags", "utf8").match(/^-.*/gm) ?? [];
  go(["build", "-trimpath", "-buildvcs=false", "-buildmode=c-shared", ...flags, "-o", linked, "./wasm"], wasmTarget);
  const wasm = await rewriteEngine();
  deltaCoder("encode")(wasm);
  const packed = `${cache}/${createHash("sha256").update(wasm).digest("hex")}.xz`;
  if (!existsSync(packed)) {
    rmSync(cache, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    writeFileSync(packed, await xz(wasm));
  }
  return readFileSync(packed);
}
