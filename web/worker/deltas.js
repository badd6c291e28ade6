// Go's WebAssembly has an address and a nesting depth at every call, which keeps xz from finding repeats. Each
// is close to the one before it, so the download holds their differences. xz has such filters only for native code.
// Any bytes come back unchanged: if a later Go compiles differently, the download only grows.

/**
 * @param {"encode" | "decode"} direction
 * @returns {(bytes: Uint8Array) => void} changes one file in place, a piece at a time. The file may be cut anywhere
 */
export function deltaCoder(direction) {
  const encoding = direction === "encode";
  /** The latest operand of each kind: a return address in bytes 0 to 4, and a depth in byte 5. */
  const latest = new Uint8Array(6);
  /** The last four bytes outside operands, and the part of `latest` that the next bytes belong to. */
  let state = { recent: 0, from: 0, to: 0 };
  return (bytes) => {
    let { recent, from, to } = state;
    const { length } = bytes;
    for (let i = 0; i < length; ) {
      for (; from < to && i < length; from++, i++) {
        const plain = encoding ? bytes[i] : bytes[i] + latest[from];
        bytes[i] = encoding ? plain - latest[from] : plain;
        latest[from] = plain;
      }
      // This loop sees every byte of the engine before it starts, so it calls nothing and looks nothing up.
      while (i < length) {
        recent = (recent << 8) | bytes[i++];
        if ((recent & 0xffffff) === 0x230042) {
          // A call's return address: global.get 0, i64.const
          from = 0;
          to = 5;
          break;
        }
        if ((recent & 0xff0000ff) === 0x1000000d) {
          // The way out after a call: call, the two bytes of a function's number, br_if
          from = 5;
          to = 6;
          break;
        }
      }
    }
    state = { recent, from, to };
  };
}
