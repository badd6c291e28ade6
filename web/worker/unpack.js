// Undoes the packing of tools/build-engine.js.
import xz from "xz-decompress";
import { deltaCoder } from "./deltas.js";

/** A host may give the packed file any type, so a header of our own marks a response that was unpacked. */
const mark = "Ringside-Unpacked";

/** A stream that passes its pieces on after `visit` has seen each. @param {(piece: Uint8Array) => void} visit */
const visiting = (visit) =>
  new TransformStream({
    transform(piece, controller) {
      visit(piece);
      controller.enqueue(piece);
    },
  });

/** The engine as WebAssembly, from the host's file or from the service worker's copy.
 * @param {Response} response @param {(bytes: number) => void} [onDownloaded] gets the size of each packed piece */
export function unpacked(response, onDownloaded) {
  if (response.headers.has(mark) || !response.body) return response;
  const counted = response.body.pipeThrough(visiting((piece) => onDownloaded?.(piece.length)));
  const wasm = new xz.XzReadableStream(counted).pipeThrough(visiting(deltaCoder("decode")));
  return new Response(wasm, { headers: { "Content-Type": "application/wasm", [mark]: "yes" } });
}
