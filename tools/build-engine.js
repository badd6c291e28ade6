// Compiles the engine to WebAssembly and packs it for download. docs/figures.md says what each step saves.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import SevenZip from "7z-wasm";
import { deltaCoder } from "../web/worker/deltas.js";
import { go, wasmTarget } from "./go.js";
import { stripLineTables } from "./strip-lines.js";
import { shortenCode } from "./wasm-calls.js";
import { foldOffsets } from "./wasm-offsets.js";
import { started, withoutInitializers } from "./wasm-start.js";

/** With no checksum, which would add a tenth to the unpacking. @param {Uint8Array} bytes */
async function xz(bytes) {
  const sevenZip = await SevenZip({ print() {} });
  sevenZip.FS.writeFile("in", bytes);
  sevenZip.callMain(["a", "-txz", "-m0=LZMA2:d=16m:pb=0:lc=4:fb=273:mc=200", "-mcrc=0", "-mmt=off", "out.xz", "in"]);
  return sevenZip.FS.readFile("out.xz");
}

/** Compiles a Go package to a file, and returns its bytes. @param {string} source @param {string} file */
export function link(source, file) {
  const flags = readFileSync("tools/wasm.goflags", "utf8").match(/^-.*/gm) ?? [];
  go(["build", "-trimpath", "-buildvcs=false", "-buildmode=c-shared", ...flags, "-o", file, source], wasmTarget);
  return readFileSync(file);
}

/** Makes Go's output smaller and faster. It also gives the names that the functions had. @param {Buffer} linked */
export function rewrite(linked) {
  const { wasm, names } = stripLineTables(linked);
  return { wasm: shortenCode(foldOffsets(wasm), names), names };
}

/** The engine as an xz file. Gzip alone would leave it over the download budget. */
export async function buildEngine() {
  // Go skips linking when its output is up to date, so the binary is kept between builds.
  const linked = link("./wasm", "dist/engine.wasm");
  const sources = ["tools", "web/worker"].flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (name.endsWith(".js") ? `${folder}/${name}` : [])),
  );
  const hash = sources.reduce((all, path) => all.update(readFileSync(path)), createHash("sha256").update(linked));
  const cache = "dist/packed";
  const packed = `${cache}/${hash.digest("hex")}.xz`;
  if (!existsSync(packed)) {
    const { wasm, names } = rewrite(linked);
    const engine = withoutInitializers(await started(wasm), names);
    deltaCoder("encode")(engine);
    rmSync(cache, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    writeFileSync(packed, await xz(engine));
  }
  return readFileSync(packed);
}
