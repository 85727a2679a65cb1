// Upgrading the lessons and restoring a download. Python decides what to write, in cli/lessons.py.
//
// Until a student saves a lesson, JupyterLite reads it from the site. So a first visit has only to
// store the records, and Python is needed only once for each new version of the lessons.

const VERSION = ".coursework-version"; // of the site, when it last brought the lessons up to date
// JupyterLite rewrites other files as it reads them, such as JSON, so they would seem edited.
// They come from the site as they are, until the student saves them.
const UPGRADED = /\.(ipynb|py)$|^\.coursework-/;
const UPGRADING = "There is a new version of the lessons. Bringing yours up to date…";

// Resolves to whether this is the first visit.
async function updateLessons(contents, course) {
  const stored = await read(contents, VERSION);
  if (stored && decode(stored) === course.version) return false;
  if (stored) {
    document.querySelector(".jupyterlite-loading-indicator-text")?.replaceChildren(UPGRADING);
    await applyChanges(contents, UPGRADED, (lessons) => lessons.changes_for_browser());
  } else {
    for (const [path, text] of Object.entries(course.records)) await write(contents, path, encode(text));
  }
  await write(contents, VERSION, encode(course.version)); // last, so that a reload finishes the job
  return !stored;
}

async function restore(app, file) {
  document.body.classList.add("cw-busy");
  try {
    await saveAll(app);
    const archive = new Uint8Array(await file.arrayBuffer());
    const changes = (lessons, python) => lessons.restore_for_browser(python.toPy(archive));
    await inTurn("files", () => applyChanges(app.serviceManager.contents, /./, changes));
    tabs.postMessage("saved");
    await catchUp(app);
  } catch (error) {
    tell(`${file.name} could not be restored: ${error.message.trim().split(/^[\w.]+Error: /m).pop()}`);
  } finally {
    document.body.classList.remove("cw-busy");
  }
}

// Gives Python a copy of the `wanted` files, stores the changes that it asks for, and shows their news.
async function applyChanges(contents, wanted, askPython) {
  const { startPython } = await import(new URL("python.js", RUNTIME));
  const { python } = await startPython(RUNTIME.href);
  python.runPython("import sys; sys.path.remove('')"); // a student's random.py is not Python's
  const files = await readFolder(contents, "", wanted);
  python.unpackArchive(await zip(files), "zip");
  const news = [];
  try {
    for (const [path, content, line] of askPython(python.pyimport("coursework.cli.lessons"), python).toJs()) {
      if (path && !wanted.test(path)) continue;
      if (path && String(await read(contents, path)) !== String(files.get(path) ?? null)) {
        throw new Error(`${path} has just been saved in another tab. Reload to try again.`);
      }
      if (path) await write(contents, path, content);
      if (line) news.push(line);
    }
  } finally {
    if (news.length) tell(news.join("\n"));
  }
}
