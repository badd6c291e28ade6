// The service worker. Every file of a release has its content's hash in its name, and only index.html names them, so
// whichever index.html a visit gets decides its whole release.
import { unpacked } from "./unpack.js";

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const home = scope.registration.scope;
const family = `ringside ${home} `;
const cacheName = family + RELEASE.id;
const hashedName = /-[A-Z0-9]{8}\.[a-z0-9.]+$/;
/** How long a visit waits for a newer page before it takes the stored one. */
const patienceMs = 3000;

async function install() {
  const fetched = RELEASE.files.map(async (name) => {
    const response = (await caches.match(name)) ?? (await fetch(name));
    // Some hosts answer with their front page for a file that they lack.
    if (!response.ok || response.headers.get("Content-Type")?.includes("html")) throw new Error(`${name} is missing.`);
    // Unpacking is the slowest part of a start, so later visits get the engine unpacked.
    const stored = name.endsWith(".xz") ? unpacked(response) : response;
    // Chromium keeps compiled code only for the host's own response, so a copy is read to the end.
    await stored.clone().blob();
    return /** @type {const} */ ([name, stored]);
  });
  const files = await Promise.all(fetched);
  const cache = await caches.open(cacheName);
  await Promise.all(files.map(([name, stored]) => cache.put(name, stored)));
  await scope.skipWaiting();
}

async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  // The release before this one stays, for tabs that still run it and load parts on demand.
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await scope.clients.claim();
}

/** The newest page, or failing that the one whose files are all stored. */
async function page(/** @type {string} */ url) {
  const fresh = await fetch(url, {
    cache: "no-cache",
    redirect: "manual",
    signal: AbortSignal.timeout(patienceMs),
  }).catch(() => {});
  if (fresh && fresh.status < 500) return fresh;
  return new Response(RELEASE.page, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

/** A file that the site's owner put beside it, such as a lesson. @param {FetchEvent} event */
async function ownersFile(event) {
  const { request } = event;
  const cache = caches.open(`ringside-files ${home}`);
  try {
    const response = await fetch(request);
    const copy = response.clone();
    // Slow or full storage must not keep the file from the page.
    if (response.status === 200) event.waitUntil(cache.then((opened) => opened.put(request, copy)).catch(() => {}));
    return response;
  } catch {
    return (await (await cache).match(request)) ?? Response.error();
  }
}

scope.oninstall = (event) => event.waitUntil(install());
scope.onactivate = (event) => event.waitUntil(activate());
scope.onfetch = (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(home)) return;
  const [name] = request.url.slice(home.length).split(/[?#]/);
  if (name === "" || name === "index.html") event.respondWith(page(request.url));
  else if (hashedName.test(name))
    event.respondWith(caches.match(request, { ignoreVary: true }).then((stored) => stored ?? fetch(request)));
  else if (request.mode !== "navigate") event.respondWith(ownersFile(event));
};
