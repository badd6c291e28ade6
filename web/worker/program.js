// The JavaScript side of wasm/main.go.

/** @typedef {"engine" | "course"} Role */
/** @typedef {{memory: WebAssembly.Memory} & Record<Role | "settle" | "_initialize", () => void>} Exports */
/** @typedef {Record<string, (...numbers: any[]) => number | void>} Calls */

const badFile = 8;

/**
 * Makes an instance of the program, and defines ringsideCall.
 * @param {WebAssembly.Module} module @param {Role} role
 * @param {Calls} [startCalls] the WASI calls that only the program's start makes, which the build runs
 */
export async function connect(module, role, startCalls) {
  /** What the program has yet to receive. @type {Uint8Array[]} */
  let waiting = [];
  let answer = new Uint8Array();
  let printed = "";

  // An address above 2 GiB arrives as a negative number.
  /** @param {number} address @param {number} length */
  const bytesAt = (address, length) => new Uint8Array(exports.memory.buffer, address >>> 0, length >>> 0);
  /** @param {number} address @param {number} length */
  const textAt = (address, length) => new TextDecoder().decode(bytesAt(address, length));
  const viewAt = (/** @type {number} */ address) => new DataView(exports.memory.buffer, address >>> 0);

  /** @type {Calls} */
  const worker = {
    nextLength: () => waiting[0].length,
    copyNext: (to) => bytesAt(to, waiting[0].length).set(waiting.shift() ?? []),
    reply(from, length) {
      answer = bytesAt(from, length).slice();
    },
    openFile(name, nameLength) {
      const file = ringsideFile(textAt(name, nameLength));
      return file ? waiting.push(file) : 0;
    },
    saveFile: (name, nameLength, from, length) => ringsideSave(textAt(name, nameLength), bytesAt(from, length).slice()),
  };

  /** Go's runtime needs a clock, and prints only when it fails. @type {Calls} */
  const system = {
    clock_time_get(_clock, _precision, to) {
      viewAt(to).setBigUint64(0, BigInt(Math.round((performance.timeOrigin + performance.now()) * 1e6)), true);
    },
    fd_write(_file, piece, _pieces, written) {
      const length = viewAt(piece).getUint32(4, true);
      printed += textAt(viewAt(piece).getUint32(0, true), length);
      viewAt(written).setUint32(0, length, true);
    },
    proc_exit() {
      throw new Error(printed.split("\n")[0]);
    },
    poll_oneoff: (_wanted, _events, _count, found) => viewAt(found).setUint32(0, 0, true),
    sched_yield() {},
    ...startCalls,
  };

  const instance = await WebAssembly.instantiate(module, {
    worker,
    wasi_snapshot_preview1: new Proxy(system, { get: (calls, name) => calls[String(name)] ?? (() => badFile) }),
  });
  const exports = /** @type {Exports} */ (instance.exports);

  globalThis.ringsideCall = (request, input) => {
    waiting = [request, input];
    exports[role]();
    return answer;
  };
  return exports;
}
