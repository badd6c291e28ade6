// Runs the Go release that the site's build was written for. The wasm-*.js files and strip-lines.js rewrite what its
// compiler and linker write, and wasm.goflags relies on how its collector works. Go changes such things only in a major release.
import { execFileSync } from "node:child_process";

const series = "go1.26.";
/** What Go downloads when the installed release is of another series. */
const pinned = `${series}8`;

/**
 * Runs the go command, and returns what it prints.
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export const go = (args, env) =>
  execFileSync("go", args, {
    env: { ...process.env, ...env },
    encoding: "utf8",
    stdio: ["ignore", "pipe", 2],
    maxBuffer: 64 << 20,
  });

/** With WASI, Go holds no JavaScript objects, so its memory and globals are its whole state. */
export const wasmTarget = { GOOS: "wasip1", GOARCH: "wasm" };

const version = () => go(["env", "GOVERSION"]).trim();

const installed = version();
if (!installed.startsWith(series)) {
  process.env.GOTOOLCHAIN = pinned;
  try {
    version();
  } catch {
    console.error(
      `The site must be built with ${series}x, but this is ${installed}, and Go could not download ${pinned}.\n` +
        `Install ${pinned}, or check your connection and try again.`,
    );
    process.exit(1);
  }
}
