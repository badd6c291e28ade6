// Files and links, to and from the user.
import { complain } from "./notices.js";

/** Long enough for any browser to have begun the download. */
const revokeMs = 60_000;

/** @param {string} name @param {Blob} blob */
export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), revokeMs);
}

/** Asks the user for a file. @param {string} accept as in an input element @returns {Promise<File | undefined>} */
export function pickFile(accept) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(input.files?.[0]);
    input.click();
  });
}

/** The whole address of a place on this site, shown the usual way. @param {string} hash such as #/sandbox */
export const addressOf = (hash) => location.origin + location.pathname + hash;

/** Asks for a file, and tells the user if it cannot be opened. @param {string} accept @param {(file: File) => Promise<void>} open */
export const pickAnd = (accept, open) =>
  pickFile(accept)
    .then((file) => file && open(file))
    .catch(complain);
