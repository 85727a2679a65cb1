// What has to happen before JupyterLab starts: the service worker, and a head start for Python.

const MAX_WORKER_WAIT_MS = 5000;
const OFFLINE_DELAY_MS = 3000;

// Resolves to whether the service worker is in charge. Python reaches the student's files through it.
async function startServiceWorker() {
  const workers = navigator.serviceWorker;
  if (!workers) return false;
  const address = new URL("service-worker.js?enableCache=false", SITE); // as JupyterLite names it
  // Without this note, JupyterLite removes the worker at the second visit, even with no network.
  const { appVersion } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  localStorage.setItem(`${address}-version`, appVersion);
  if (workers.controller) return true;
  // A forced reload bypasses the worker, and only an ordinary one brings it back.
  const isBypassed = (await workers.getRegistration(SITE))?.active?.scriptURL === address.href;
  const hasReloaded = sessionStorage.getItem(NAME);
  sessionStorage.setItem(NAME, isBypassed && !hasReloaded ? "reloaded" : "");
  if (isBypassed && !hasReloaded) await new Promise(() => location.reload());
  const inCharge = new Promise((resolve) => workers.addEventListener("controllerchange", resolve));
  await workers.register(address);
  await Promise.race([inCharge, new Promise((resolve) => setTimeout(resolve, MAX_WORKER_WAIT_MS))]);
  return Boolean(workers.controller);
}

// Starts the first kernel's worker now, and hands it to JupyterLite when that asks for one.
function startPythonEarly() {
  if (crossOriginIsolated) return; // JupyterLite then uses a worker of another kind
  const Original = Worker;
  const early = new Worker(new URL("worker.js", RUNTIME), { type: "module" });
  window.Worker = new Proxy(Original, {
    construct(_, [address, options]) {
      if (!String(address).includes("comlink.worker")) return new Original(address, options);
      window.Worker = Original;
      return early;
    },
  });
}

// Has the service worker fetch the rest of the site, soon after the first kernel is ready.
function prepareForOffline(notebooks) {
  const workers = navigator.serviceWorker;
  const ask = () => workers?.controller?.postMessage("keep everything");
  let timer;
  workers?.addEventListener("message", ({ data }) => data === "kept" && (document.body.dataset.offline = "ready"));
  workers?.addEventListener("controllerchange", () => timer && ask());
  notebooks.widgetAdded.connect((_, panel) =>
    panel.sessionContext.statusChanged.connect((_, status) => {
      if (status === "idle") timer ??= setTimeout(ask, OFFLINE_DELAY_MS);
    }),
  );
}

// With no service worker, JupyterLite would take the site's files from a cache that can be days old.
function keepFilesFresh() {
  const folders = ["files/", "api/contents/", "course.json"].map((path) => new URL(path, SITE).href);
  wrap(window, "fetch", (fetch, request, options) => {
    if (!folders.some((folder) => String(request).startsWith(folder))) return fetch(request, options);
    const from = (cache) => fetch(request, { ...options, cache });
    return from("no-cache").catch(() => from("force-cache")); // the network may be down
  });
}

// JupyterLite adds each change of address to the history, so Back would never leave the page.
function keepHistoryShort() {
  history.pushState = history.replaceState;
}
