// Versioned documents as files and links. A file is JSON with a format's name and version beside the body's own fields,
// and a link is the same JSON, deflated and in URL-safe base64. Every failure is a Refusal, fit to show.
import { fromBase64, toBase64 } from "./base64.js";

/**
 * @template T
 * @typedef {object} Format
 * @property {string} name as written in the document
 * @property {string} noun what users call it
 * @property {number} version the one written, and the newest that is read
 * @property {number} [linkCharacters] the most that its links may carry, if that is not the usual limit
 * @property {(body: any) => T | Promise<T>} read checks a body of any version up to that, using `expect`
 */

export const limits = { linkCharacters: 8000, unpackedLinkBytes: 4 << 20, fileBytes: 256 << 20 };

export class Refusal extends Error {}
class Flaw extends Error {}

/** For a format's `read`. @param {unknown} sound @param {string} flaw what is wrong otherwise @returns {asserts sound} */
export function expect(sound, flaw) {
  if (!sound) throw new Flaw(flaw);
}

const mostInLink = (/** @type {Format<unknown>} */ format) => format.linkCharacters ?? limits.linkCharacters;
const mebibytes = (/** @type {number} */ bytes) => `${bytes >> 20} MiB`;

/** @param {Omit<Format<unknown>, "read">} format @param {object} body @param {number} [indent] */
const seal = ({ name, version }, body, indent) =>
  new Blob([JSON.stringify({ format: name, version, ...body }, null, indent)], { type: "application/json" });

/** @param {Omit<Format<unknown>, "read">} format @param {object} body */
export function toFile(format, body) {
  const file = seal(format, body, 1);
  if (file.size > limits.fileBytes) {
    throw new Refusal(
      `This ${format.noun} is too large to save: a file may be at most ${mebibytes(limits.fileBytes)}.`,
    );
  }
  return file;
}

/** @param {Format<unknown>} format @param {object} body @returns {Promise<string | undefined>} unless it is too long */
export async function toLink(format, body) {
  const sealed = seal(format, body);
  if (sealed.size > limits.unpackedLinkBytes) return undefined;
  const packed = await new Response(sealed.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const link = toBase64(new Uint8Array(packed)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return link.length > mostInLink(format) ? undefined : link;
}

/** @template T @param {Format<T>} format @param {Blob} file @returns {Promise<T>} */
export async function fromFile(format, file) {
  if (file.size > limits.fileBytes) {
    throw new Refusal(`This file is too large: a ${format.noun} may be at most ${mebibytes(limits.fileBytes)}.`);
  }
  return unseal(format, await file.arrayBuffer(), "file");
}

/** @template T @param {Format<T>} format @param {string} link @returns {Promise<T>} */
export async function fromLink(format, link) {
  if (link.length > mostInLink(format)) {
    throw new Refusal(`This link is too long: one may carry at most ${mostInLink(format)} characters.`);
  }
  let bytes;
  try {
    const packed = new Blob([fromBase64(link.replaceAll("-", "+").replaceAll("_", "/"))]);
    bytes = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  } catch {
    throw new Refusal("This link is damaged. Its end may have been lost when it was copied, so ask for it again.");
  }
  // Deflate shrinks by at most about 1,000 to 1, so the limit on length has already bounded this work.
  if (bytes.byteLength > limits.unpackedLinkBytes) {
    throw new Refusal(`This link is too large: it unpacks to more than ${mebibytes(limits.unpackedLinkBytes)}.`);
  }
  return unseal(format, bytes, "link");
}

/** @template T @param {Format<T>} format @param {ArrayBuffer} bytes @param {"file" | "link"} kind */
async function unseal({ name, noun, version, read }, bytes, kind) {
  let text;
  let body;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    body = JSON.parse(text);
  } catch (error) {
    const cause =
      text === undefined ? "it is not UTF-8 text" : `it is not JSON (${/** @type {Error} */ (error).message})`;
    throw new Refusal(`This ${kind} is damaged, or is not a Ringside ${noun}: ${cause}.`);
  }
  if (body?.format !== name) {
    const other = typeof body?.format === "string" && /^ringside-([a-z]{1,20})$/.exec(body.format)?.[1];
    throw new Refusal(`This ${kind} is ${other ? `a Ringside ${other}, and not a` : "not a Ringside"} ${noun}.`);
  }
  try {
    expect(Number.isInteger(body.version) && body.version > 0, "its version is not a whole number");
    if (body.version <= version) return await read(body);
  } catch (error) {
    throw error instanceof Flaw ? new Refusal(`This ${noun} ${kind} is damaged: ${error.message}.`) : error;
  }
  throw new Refusal(
    `This ${kind} was made by a newer Ringside: its format is version ${body.version}, and this release reads up to ` +
      `version ${version}. Reload the page to update, or open it on the site that made it.`,
  );
}
