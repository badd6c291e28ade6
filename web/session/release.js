// A host that gets a new release drops the files of the old one, which an open tab may still ask for.
import { loadFailure } from "../engine/client.js";
import { embedded } from "../ui/mode.js";
import { notify } from "../ui/notices.js";
import { anythingUnsaved, whenSaved } from "./saved/unsaved.js";

/** The releases that this tab has reloaded to get away from. It leaves each only once, so it cannot loop. */
const leftKey = "ringside-left-releases";
const arrivingKey = "ringside-arriving";

/** The names of a page's scripts and styles hold hashes of the whole release. @param {Document} page */
const releaseOf = (page) =>
  [...page.querySelectorAll('script[src^="app-"], link[href^="app-"]')]
    .map((element) => element.getAttribute("src") ?? element.getAttribute("href"))
    .join();

async function isOutdated() {
  const response = await fetch(location.pathname + location.search, { cache: "reload" });
  const newest = releaseOf(new DOMParser().parseFromString(await response.text(), "text/html"));
  return newest !== "" && newest !== releaseOf(document);
}

async function moveOn() {
  if (!(await isOutdated())) return;
  await whenSaved();
  const left = sessionStorage.getItem(leftKey) ?? "";
  if (embedded || anythingUnsaved() || left.includes(releaseOf(document))) {
    notify({
      text: "Ringside has been updated, and this part needs the new release. A reload loses any work that is not saved.",
      action: { label: "Reload", run: () => location.reload() },
    });
    return;
  }
  sessionStorage.setItem(leftKey, `${left} ${releaseOf(document)}`);
  sessionStorage.setItem(arrivingKey, "yes");
  location.reload();
}

/** @type {Promise<void> | undefined} */
let moving;

/** Call this when a file of the site fails to load. It reloads the page if the host has another release. */
export function reloadIfOutdated() {
  // Without a connection, the caller's own message says what to do.
  moving ??= moveOn()
    .catch(() => {})
    .finally(() => {
      moving = undefined;
    });
  return moving;
}

/** The build adds this to every import(). @param {unknown} cause */
export async function onMissingPart(cause) {
  if (!(cause instanceof TypeError)) throw cause;
  await reloadIfOutdated();
  throw new Error("This part of Ringside could not be loaded. Check your connection, then reload the page.", { cause });
}

/** Covers the engine's own files, and explains a reload that has just happened. */
export function watchRelease() {
  loadFailure.subscribe((failure) => failure && reloadIfOutdated());
  try {
    if (embedded || !sessionStorage.getItem(arrivingKey)) return;
    sessionStorage.removeItem(arrivingKey);
    notify({ text: "Ringside has been updated, so the page reloaded. Your work has not changed.", brief: true });
  } catch {
    // Where storage is blocked, the page never reloads by itself.
  }
}
