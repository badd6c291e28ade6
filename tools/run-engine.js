// Runs the packed engine in this process, as the page's worker does.
import { readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";
import { call } from "../web/worker/call.js";
import { unpacked } from "../web/worker/unpack.js";
import { goRuntime } from "./go.js";

/** @param {Uint8Array<ArrayBuffer>} packed @param {Record<string, string>} [env] @returns {Promise<typeof call>} */
export async function startEngine(packed, env = {}) {
  runInThisContext(readFileSync(goRuntime(), "utf8"));
  const go = Object.assign(new Go(), { env });
  const { instance } = await WebAssembly.instantiateStreaming(unpacked(new Response(packed)), go.importObject);
  go.run(instance);
  return call;
}
