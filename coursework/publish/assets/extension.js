// A JupyterLab extension that looks after a student's work in the browser edition.
// It is a module-federation container written out by hand, so it needs no build step.
(() => {
  const NAME = "recursion-coursework";
  const HERE = document.currentScript.src;
  const SITE = new URL("../..", HERE);
  const VERSION = ".coursework-version"; // of the site, when it last brought the lessons up to date
  // JupyterLite rewrites other files as it reads them, such as JSON, so they would seem edited.
  // They come from the site as they are, until the student saves them.
  const UPGRADED = /\.(ipynb|py)$|^\.coursework-/;
  const DOWNLOAD = "Download all my work";
  const INTERRUPTS = ["notebook:interrupt-kernel", "kernelmenu:interrupt"];
  const MAX_WORKER_WAIT_MS = 5000;

  const WHERE_WORK_LIVES =
    "Your work is saved as you go, but only in this browser, on this device. Clearing the " +
    `browser's data or closing a private window erases it. To keep a copy, press “${DOWNLOAD}” ` +
    "at the top right.";
  const UPGRADING = "There is a new version of the lessons. Bringing yours up to date…";
  const NO_FILES =
    "Python cannot reach your files in this window, so progress() will be forgotten, and neither " +
    "verifying nor your instructor's modules will work. Use an ordinary window, not a private " +
    "one, and an address that begins with https.";
  // JupyterLite's interrupt only cancels the cells that are waiting. A restart ends the worker.
  const ENDLESS = {
    title: "Stop this cell?",
    reason: "In a browser, the only way to stop a cell is to restart Python.",
    refusal: "Keep waiting",
  };
  const CRASHED = {
    title: "Python has crashed",
    reason: "In a browser, very deep recursion or running out of memory can do that.",
    refusal: "Not now",
  };

  // Lessons. Until a student saves one, JupyterLite reads it from the site. So a first visit has
  // only to store the records, and Python is needed only once for each new version of the lessons.

  async function updateLessons(contents, course) {
    const stored = await read(contents, VERSION).catch(() => null);
    if (stored === course.version) return;
    const news = [];
    try {
      if (stored) for await (const line of upgrade(contents, course)) news.push(line);
      else for (const [path, text] of Object.entries(course.records)) await write(contents, path, text);
      await write(contents, VERSION, course.version); // last, so that a reload finishes the job
    } finally {
      const text = stored ? news.filter(Boolean).join("\n") : WHERE_WORK_LIVES;
      if (text) tell(text);
    }
  }

  // Stores the changes that Python asks for, and yields the news of each.
  // This runs before a notebook opens, and so before there is any kernel.
  async function* upgrade(contents, course) {
    document.querySelector(".jupyterlite-loading-indicator-text")?.replaceChildren(UPGRADING);
    const { loadPyodide } = await import(new URL(course.pyodide, SITE));
    const [python, wheel] = await Promise.all([loadPyodide(), fresh(course.wheel)]);
    python.unpackArchive(await wheel.arrayBuffer(), "wheel", { extractDir: "/course" });
    python.runPython("import sys; sys.path.insert(0, '/course'); sys.path.remove('')");
    const lessons = python.pyimport("coursework.cli.lessons");
    const files = await filesIn(contents, "", UPGRADED);
    python.unpackArchive(await zip(files), "zip");
    const text = (bytes) => new TextDecoder().decode(bytes);
    for (const [path, content, news] of lessons.changes_for_browser().toJs()) {
      if (!UPGRADED.test(path)) continue;
      const seen = path.split("/").reduce((folder, name) => folder?.[name], files);
      if ((await read(contents, path).catch(() => "")) !== text(seen)) {
        throw new Error(`${path} has just been saved in another tab. Reload to try again.`);
      }
      await write(contents, path, text(content));
      yield news;
    }
  }

  // Without https there are no locks, and a second tab that upgrades is told to try again.
  function inOneTabAtATime(job) {
    return navigator.locks ? navigator.locks.request(`${NAME} ${SITE}`, job) : job();
  }

  // Asking the server also replaces what the browser had cached of an earlier site.
  async function fresh(path) {
    const address = new URL(path.split("/").map(encodeURIComponent).join("/"), SITE);
    const response = await fetch(address, { cache: "no-cache" });
    if (!response.ok) throw new Error(`${path} answered with status ${response.status}`);
    return response;
  }

  // JupyterLite would take the site's files and their lists from the cache, which can be days old.
  // It keeps the first list that it gets, so this must be done before any plugin starts.
  function keepFilesFresh() {
    const plain = window.fetch.bind(window);
    const folders = ["files/", "api/contents/"].map((path) => new URL(path, SITE).href);
    window.fetch = (request, options) => {
      if (!folders.some((folder) => String(request).startsWith(folder))) return plain(request, options);
      const from = (cache) => plain(request, { ...options, cache });
      return from("no-cache").catch(() => from("force-cache")); // the network may be down
    };
  }

  async function read(contents, path) {
    return new TextDecoder().decode(bytesOf(await contents.get(path, { content: true })));
  }

  async function write(contents, path, text) {
    const model = path.endsWith(".ipynb")
      ? { type: "notebook", format: "json", content: JSON.parse(text) }
      : { type: "file", format: "text", content: text };
    await contents.save(path, model);
  }

  function bytesOf({ format, content }) {
    if (format === "base64") return Uint8Array.from(atob(content), (c) => c.charCodeAt(0));
    return new TextEncoder().encode(format === "json" ? JSON.stringify(content, null, 1) : content);
  }

  // Saving and downloading

  // Of two saves that overlap, one can mistake the other for a change from outside, and ask.
  function saveInTurn(context) {
    const plain = context.save.bind(context);
    let last = Promise.resolve();
    context.save = () => (last = last.then(plain, plain));
  }

  // These are queued too, so that the cells of a Run All keep their order.
  const saves = new WeakMap();

  function save(context) {
    const ifDirty = () => context.model.dirty && context.save();
    saves.set(context, (saves.get(context) ?? Promise.resolve()).then(ifDirty).catch(console.warn));
    return saves.get(context);
  }

  function openDocuments(app) {
    return [...app.shell.widgets("main")].map((widget) => widget.context).filter(Boolean);
  }

  function saveAll(app) {
    return Promise.all(openDocuments(app).map(save));
  }

  // Each link opens another tab on the same files, and a stale one would offer to overwrite the
  // newer work. So a tab saves when it is left, and the others then load what it saved.
  function keepTabsInStep(app) {
    const tabs = new BroadcastChannel(`${NAME} ${SITE}`);
    const catchUp = async (context) => {
      const stored = await app.serviceManager.contents.get(context.path, { content: false });
      const isNewer = new Date(stored.last_modified) > new Date(context.contentsModel?.last_modified);
      if (isNewer && !context.model.dirty) await context.revert();
    };
    const catchUpAll = () => openDocuments(app).forEach((context) => catchUp(context).catch(console.warn));
    window.addEventListener("blur", () => saveAll(app).then(() => tabs.postMessage("saved")));
    window.addEventListener("focus", catchUpAll);
    tabs.onmessage = catchUpAll;
  }

  async function downloadAll(app) {
    await saveAll(app);
    const work = await zip({ "recursion-course": await filesIn(app.serviceManager.contents, "") });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([work], { type: "application/zip" }));
    link.download = "recursion-course.zip";
    link.click();
  }

  async function zip(files) {
    return (await import(new URL("fflate.js", HERE))).zipSync(files);
  }

  async function filesIn(contents, path, wanted = /./) {
    const model = await contents.get(path, { content: true });
    if (model.type !== "directory") return bytesOf(model);
    const children = model.content.filter((child) => child.type === "directory" || wanted.test(child.path));
    const entries = children.map(async (child) => [child.name, await filesIn(contents, child.path, wanted)]);
    return Object.fromEntries(await Promise.all(entries));
  }

  // The kernel reaches the student's files through a service worker, which must be in charge first.
  async function canReachFiles(manager) {
    const workers = navigator.serviceWorker;
    if (!workers || !(await manager.ready.then(() => true, () => false))) return false;
    if (!workers.controller) {
      await new Promise((resolve) => {
        workers.addEventListener("controllerchange", resolve);
        setTimeout(resolve, MAX_WORKER_WAIT_MS);
      });
    }
    // A forced reload bypasses the worker, and only an ordinary one brings it back.
    const bypassed = !workers.controller && (await workers.getRegistration())?.active;
    const tried = sessionStorage.getItem(NAME);
    sessionStorage.setItem(NAME, bypassed ? "reloaded" : "");
    if (bypassed && !tried) await new Promise(() => location.reload());
    return Boolean(workers.controller);
  }

  // What the student sees

  function element(tag, properties, ...children) {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  }

  const notices = element("div", { className: "cw-notices", role: "status" });

  function tell(text) {
    const close = element("button", { onclick: () => notice.remove() }, "Got it");
    const notice = element("div", { className: "cw-notice" }, element("p", {}, text), close);
    notices.append(notice);
  }

  function addDownloadButton(app, { Widget }, { showErrorMessage }) {
    const onclick = () => downloadAll(app).catch((error) => showErrorMessage("No download", error));
    const button = element("button", { onclick, title: WHERE_WORK_LIVES }, DOWNLOAD);
    const node = element("div", { className: "cw-download", id: `${NAME}-download` }, button);
    app.shell.add(new Widget({ node }), "top", { rank: 1000 });
  }

  async function offerRestart(panel, { title, reason, refusal }, { showDialog, Dialog }) {
    const { button } = await showDialog({
      title,
      body: `${reason} A restart keeps your notebook but not its variables, so run its cells again.`,
      buttons: [Dialog.cancelButton({ label: refusal }), Dialog.warnButton({ label: "Restart Python" })],
    });
    if (button.accept) await save(panel.context).then(() => panel.sessionContext.restartKernel());
  }

  // A kernel that has crashed looks busy for ever. It says so only in the notebook's log.
  function watchForCrashes(panel, loggers, apputils) {
    loggers.getLogger(panel.context.path).contentChanged.connect(({ outputAreaModel: log }, change) => {
      const last = change === "append" ? JSON.stringify(log.get(log.length - 1).toJSON()) : "";
      if (!panel.isDisposed && last.includes("The cause of the error was")) offerRestart(panel, CRASHED, apputils);
    });
  }

  // The plugins

  async function plugins(shared) {
    const [apputils, logconsole, notebook] = await Promise.all(
      ["apputils", "logconsole", "notebook"].map((name) => shared(`@jupyterlab/${name}`)),
    );
    const [lite, lumino] = await Promise.all(["@jupyterlite/apputils", "@lumino/widgets"].map(shared));
    const running = new WeakMap(); // for each notebook's model, how many cells are not finished

    // Saving first keeps the cell that never ends, and lets a cell verify the notebook as it is.
    const executor = {
      id: `${NAME}:cell-executor`,
      provides: notebook.INotebookCellExecutor,
      autoStart: true,
      activate: (app) => ({
        async runCell(options) {
          const count = (change) => running.set(options.notebook, (running.get(options.notebook) ?? 0) + change);
          const context = openDocuments(app).find((each) => each.model === options.notebook);
          count(1);
          if (context) await save(context);
          return notebook.runCell(options).finally(() => count(-1));
        },
      }),
    };

    const course = {
      id: `${NAME}:course`,
      requires: [lite.IServiceWorkerManager, notebook.INotebookTracker, logconsole.ILoggerRegistry],
      autoStart: true,
      // No document opens until this has finished.
      async activate(app, workerManager, notebooks, loggers) {
        const { contents } = app.serviceManager;
        const isLinked = new URLSearchParams(location.search).has("path");
        document.head.append(element("link", { rel: "stylesheet", href: new URL("extension.css", HERE) }));
        document.body.append(notices);
        addDownloadButton(app, lumino, apputils);
        keepTabsInStep(app);
        notebooks.widgetAdded.connect((_, panel) => {
          saveInTurn(panel.context);
          watchForCrashes(panel, loggers, apputils);
        });
        app.commands.commandExecuted.connect((_, { id }) => {
          const panel = notebooks.currentWidget;
          if (INTERRUPTS.includes(id) && running.get(panel?.model)) offerRestart(panel, ENDLESS, apputils);
        });

        if (!(await canReachFiles(workerManager))) tell(NO_FILES);
        navigator.storage?.persist?.(); // asks the browser not to evict the work when space is short
        try {
          const course = await (await fresh("course.json")).json();
          app.restored.then(() => {
            if (isLinked || openDocuments(app).length) return;
            app.commands.execute("docmanager:open", { path: course.first });
          });
          await fresh(course.lock);
          await inOneTabAtATime(() => updateLessons(contents, course));
        } catch (error) {
          tell(`The lessons could not be brought up to date: ${error.message}`);
        }
      },
    };
    return [executor, course];
  }

  keepFilesFresh();
  let scope;
  const shared = async (name) => (await Object.values(scope[name])[0].get())();
  (window._JUPYTERLAB ??= {})[NAME] = {
    init: (given) => void (scope = given),
    get: async () => {
      const module = { __esModule: true, default: await plugins(shared) };
      return () => module;
    },
  };
})();
