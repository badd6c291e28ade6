// Runs the packed engine in this process, as the page's worker does.
import { call } from "../web/worker/call.js";
import { connect } from "../web/worker/program.js";
import { unpacked } from "../web/worker/unpack.js";

/** @param {Uint8Array<ArrayBuffer>} packed @returns {Promise<typeof call>} */
export async function startEngine(packed) {
  await connect(await WebAssembly.compileStreaming(unpacked(new Response(packed))), "engine");
  return call;
}
