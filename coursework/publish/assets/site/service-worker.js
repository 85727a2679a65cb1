// Keeps a copy of the site, so that a later visit fetches only what has changed and needs no network.
//
// course.json lists a digest of every file. It is fetched again whenever a page opens. A stored copy
// with the listed digest is used at once, and any other copy only when the server cannot be reached.

const SITE = new URL(".", location);
const COPIES = `recursion-coursework ${SITE}`; // the name of the cache
const LISTING = "course.json";
const DIGEST = "X-Digest"; // a header of each stored copy
const DIGEST_BYTES = 8;
const PARALLEL_DOWNLOADS = 4;
const MAX_LISTING_WAIT_MS = 3000; // a bad connection must not be worse than none

let listing; // a promise of the text of course.json, and of the digests in it

addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET" || !url.startsWith(SITE) || url.endsWith("/service-worker-heartbeat")) return;
  if (mode === "navigate") listing = fetchListing(AbortSignal.timeout(MAX_LISTING_WAIT_MS)).catch(storedListing);
  event.respondWith(answer(event).catch(() => fetch(event.request)));
});

// A page asks for this once its Python has started, so the rest of the site does not delay that.
addEventListener("message", (event) => {
  if (event.data === "keep everything") event.waitUntil(keepEverything().then(() => event.source.postMessage("kept")));
});

// JupyterLite's own worker answers the requests that are left: those for the student's files.
importScripts("build/service-worker.js");

async function answer(event) {
  const { pathname } = new URL(event.request.url);
  const path = decodeURIComponent(pathname.slice(SITE.pathname.length)).replace(/(^|\/)$/, "$1index.html");
  const { text, digests } = await currentListing();
  if (path === LISTING) return new Response(text);
  if (!Object.hasOwn(digests, path)) return fetch(event.request);
  const stored = await storedCopy(path);
  if (stored?.headers.get(DIGEST) === digests[path]) return stored;
  const response = await download(path).catch(() => null);
  if (!response) return stored ?? fetch(event.request);
  event.waitUntil(store(path, response.clone()).catch(console.warn));
  return new Response(response.body, response); // a page refuses a response that was redirected
}

async function keepEverything() {
  const { digests } = await currentListing();
  const remaining = Object.entries(digests);
  const keepRemaining = async () => {
    while (remaining.length) {
      const [path, digest] = remaining.pop();
      if ((await storedCopy(path))?.headers.get(DIGEST) !== digest) await store(path, await download(path));
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_DOWNLOADS }, keepRemaining));
  const wanted = new Set([LISTING, ...Object.keys(digests)].map(addressOf));
  const cache = await caches.open(COPIES);
  for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
}

function currentListing() {
  const forget = (error) => {
    listing = null;
    throw error;
  };
  return (listing = (listing ?? storedListing()).catch(() => fetchListing()).catch(forget));
}

async function fetchListing(signal) {
  const response = await download(LISTING, signal);
  const parsed = await parseListing(response.clone());
  await store(LISTING, response).catch(console.warn);
  return parsed;
}

async function storedListing() {
  return parseListing(await storedCopy(LISTING));
}

async function parseListing(response) {
  const text = await response.text();
  return { text, digests: JSON.parse(text).digests };
}

function addressOf(path) {
  return new URL(path.split("/").map(encodeURIComponent).join("/"), SITE).href;
}

async function download(path, signal) {
  const response = await fetch(addressOf(path), { cache: "no-cache", signal });
  if (!response.ok) throw new Error(`${path} answered with status ${response.status}`);
  return response;
}

function storedCopy(path) {
  return caches.match(addressOf(path), { cacheName: COPIES, ignoreVary: true }).catch(() => undefined);
}

// The digest is that of what arrived, which is not the listed one while a new site is being uploaded.
async function store(path, response) {
  const content = await response.arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", content), 0, DIGEST_BYTES);
  const headers = new Headers(response.headers);
  headers.set(DIGEST, Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join(""));
  await (await caches.open(COPIES)).put(addressOf(path), new Response(content, { headers }));
}
