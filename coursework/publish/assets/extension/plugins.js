// The plugins, in a module-federation container that is written out here, so it needs no build step.

const NO_FILES =
  "Python cannot reach your files in this window, so progress() will be forgotten, and neither " +
  "verifying nor your instructor's modules will work. Use an ordinary window, not a private " +
  "one, and an address that begins with https.";

async function plugins(shared) {
  const names = ["apputils", "docmanager", "filebrowser", "logconsole", "notebook", "services"];
  const [apputils, docmanager, filebrowser, logconsole, notebook, services] = await Promise.all(
    names.map((name) => shared(`@jupyterlab/${name}`)),
  );
  const [lite, lumino] = await Promise.all(["@jupyterlite/services", "@lumino/widgets"].map(shared));

  const executor = {
    id: `${NAME}:cell-executor`,
    provides: notebook.INotebookCellExecutor,
    autoStart: true,
    activate: (app) => ({ runCell: (options) => runCell(app, notebook, options) }),
  };

  const course = {
    id: `${NAME}:course`,
    requires: [
      services.IDefaultDrive,
      docmanager.IDocumentWidgetOpener,
      filebrowser.IFileBrowserFactory,
      filebrowser.IDefaultFileBrowser,
      notebook.INotebookTracker,
      logconsole.ILoggerRegistry,
    ],
    autoStart: true,
    // No document opens until this has finished.
    async activate(app, drive, opener, browsers, browser, notebooks, loggers) {
      document.body.append(notices);
      guardRenaming(app, drive, services, lite);
      startOnCancel(apputils);
      guardNewFiles(drive);
      guardFullStorage(app, drive, lite);
      saveAsYouGo(app, opener);
      addWorkButtons(app, lumino);
      fitSmallScreens(app, opener, browser);
      prepareForOffline(notebooks);
      notebooks.widgetAdded.connect((_, panel) => {
        watchForCrashes(panel, loggers, apputils);
        addTutorLinks(panel);
      });
      const replaced = { ...downloadCommands(app, browsers), ...interruptCommands(notebooks, apputils) };
      wrap(app.commands, "execute", (execute, id, args) => (replaced[id] ? replaced[id]() : execute(id, args)));
      if (!(await hasServiceWorker)) tell(NO_FILES);
      remindToDownload(app, await openLessons(app));
    },
  };
  return [executor, course];
}

// Brings the lessons up to date, and opens the first if no other will. Resolves to whether this is the first visit.
async function openLessons(app) {
  const isLinked = new URLSearchParams(location.search).has("path");
  try {
    const course = await (await fetch(new URL("course.json", SITE))).json();
    app.restored.then(() => {
      if (isLinked || [...app.shell.widgets("main")].some((widget) => widget.context)) return;
      app.commands.execute("docmanager:open", { path: course.first });
    });
    return await inTurn("upgrade", () => updateLessons(app.serviceManager.contents, course));
  } catch (error) {
    tell(`The lessons could not be brought up to date: ${error.message}`);
    return false;
  }
}

keepFilesFresh();
keepHistoryShort();
document.head.append(element("link", { rel: "stylesheet", href: HERE.replace("extension.js", "extension.css") }));
// A worker that started before the service worker was in charge might never reach the files.
const hasServiceWorker = startServiceWorker().catch(() => false).finally(startPythonEarly);

let scope;
const shared = async (name) => (await Object.values(scope[name])[0].get())();
(window._JUPYTERLAB ??= {})[NAME] = {
  init: (given) => void (scope = given),
  get: async () => {
    const module = { __esModule: true, default: await plugins(shared) };
    return () => module;
  },
};
