// The service worker, which keeps a served site working offline. `export` puts `version` and `files` above it.

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Several sites can share one origin, and so one set of caches. */
const family = `shaderstep ${scope.registration.scope} `;
const cacheName = family + version;
/** A network that is this slow counts as gone, if there is a copy. */
const PATIENCE_MS = 3000;

scope.addEventListener("install", (event) => {
  const requests = files.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests).then(() => scope.skipWaiting())));
});

scope.addEventListener("activate", (event) => {
  const isOld = (/** @type {string} */ name) => name.startsWith(family) && name !== cacheName;
  const dropOld = caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name))));
  event.waitUntil(dropOld.then(() => scope.clients.claim()));
});

scope.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});

/**
 * What carries this export's version never changes. All else comes from the network if it can, so that a new export
 * shows at the next visit.
 * @param {Request} request
 */
async function answer(request) {
  const [cache, url] = [await caches.open(cacheName), new URL(request.url)];
  if (url.pathname.includes("/assets/") && url.search) return (await cache.match(request)) ?? fetch(request);
  const path = url.origin + url.pathname.replace(/\/$/, "/index.html");
  const fresh = fetch(request, { cache: "no-cache" });
  const copy = await cache.match(path);
  // Pictures are kept once they have been seen. A page stays as installed, to fit the program that is kept with it.
  if (request.destination === "image") {
    fresh.then((response) => (response.ok ? cache.put(path, response.clone()) : undefined)).catch(() => {});
  }
  if (!copy) return fresh;
  /** @type {Promise<Response>} */
  const late = new Promise((done) => setTimeout(done, PATIENCE_MS, copy));
  return Promise.race([fresh.catch(() => copy), late]);
}
