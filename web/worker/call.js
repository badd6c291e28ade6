const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** The Go program has ended or been cut off in mid-call, as it is when memory or stack runs out. */
export class Stopped extends Error {}

/** @param {object} request @param {string | Blob} [input] a script or a file */
export function call(request, input = "") {
  const given = typeof input === "string" ? encoded(input) : bytesOf(input);
  let bytes;
  try {
    bytes = ringsideCall(encoder.encode(JSON.stringify(request)), given);
  } catch (cause) {
    throw new Stopped(String(cause));
  }
  const reply = JSON.parse(decoder.decode(bytes));
  if (reply.error) throw new Error(reply.error);
  return reply.value;
}

/** For a long script, this is twice as fast as `encode`. @param {string} text */
function encoded(text) {
  const bytes = new Uint8Array(byteLength(text));
  encoder.encodeInto(text, bytes);
  return bytes;
}

/** How many bytes a text has when the engine gets it. @param {string} text */
export const byteLength = (text) => (/\P{ASCII}/u.test(text) ? encoder.encode(text).length : text.length);

/** @param {Blob} blob */
export const bytesOf = (blob) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
