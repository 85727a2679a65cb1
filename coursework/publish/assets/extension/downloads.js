// Downloads, which hold what is on the screen even if it could not be saved, and reminders to make one.

const DOWNLOAD = "Download all my work";
const RESTORE = "Restore my work";
const REMINDER_MS = 30 * 60 * 1000; // of work since the last download or reminder
const NEW_WORK_SINCE = `${SITE_KEY} new work since`; // in localStorage: a time, or "" after a download

const WHERE_WORK_LIVES =
  "Your work is saved as you go, but only in this browser, on this device. Clearing the browser's " +
  `data or closing a private window erases it. To keep a copy, press “${DOWNLOAD}” at the top.`;
const SAFARI_ERASES =
  "This browser may also erase it if you stay away for seven days. To prevent that, choose Share > " +
  "Add to Home Screen (on a Mac, Add to Dock), and work there from now on. Download and restore " +
  "your work to move it there.";
const NOT_DOWNLOADED = "You have work that you have not downloaded. It is only in this browser, which could erase it.";

function withSafariAdvice(text) {
  const isAtRisk = navigator.vendor?.startsWith("Apple") && !matchMedia("(display-mode: standalone)").matches;
  return isAtRisk ? `${text}\n\n${SAFARI_ERASES}` : text;
}

async function zip(files, folder = "") {
  const { zipSync } = await import(new URL("static/libraries/fflate.js", SITE));
  return zipSync(Object.fromEntries([...files].map(([path, bytes]) => [folder + path, bytes])));
}

function unsavedFiles(app) {
  const unsaved = openDocuments(app).filter((context) => context.model.dirty);
  return new Map(unsaved.map((context) => [context.path, bytesOf(onScreen(context))]));
}

function offer(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
}

async function downloadFiles(app, paths) {
  for (const path of paths) {
    const bytes = unsavedFiles(app).get(path) ?? (await read(app.serviceManager.contents, path));
    if (bytes) offer(path.split("/").pop(), bytes);
    else tell(`${path} could not be read, so it was not downloaded.`);
  }
}

async function downloadAll(app) {
  try {
    await saveAll(app);
    const files = new Map([...(await readFolder(app.serviceManager.contents, "")), ...unsavedFiles(app)]);
    offer("recursion-course.zip", await zip(files, "recursion-course/"));
    setNewWorkSince("");
  } catch (error) {
    tell(`Your work could not be downloaded: ${error.message}`);
  }
}

function downloadCommands(app, browsers) {
  const selected = () => [...browsers.tracker.currentWidget.selectedItems()].filter(({ type }) => type !== "directory");
  return {
    "docmanager:download": () => downloadFiles(app, [app.shell.currentWidget.context.path]),
    "filebrowser:download": () => downloadFiles(app, selected().map(({ path }) => path)),
  };
}

function setNewWorkSince(time) {
  document.body.classList.toggle("cw-new-work", Boolean(time));
  try {
    localStorage.setItem(NEW_WORK_SINCE, time);
  } catch (error) {
    console.warn(error); // storage is full, and the student has been told
  }
}

function noteNewWork() {
  setNewWorkSince(localStorage.getItem(NEW_WORK_SINCE) || Date.now());
}

// Reminds the student at each visit and every half hour, while there is work that is not downloaded.
// A reminder at the next visit alone would come too late for a browser that has erased the work.
function remindToDownload(app, isFirstVisit) {
  const remind = (age) => {
    const since = localStorage.getItem(NEW_WORK_SINCE);
    if (since && Date.now() - since >= age) tell(withSafariAdvice(NOT_DOWNLOADED), { [DOWNLOAD]: () => downloadAll(app) });
  };
  // Release 0.2.0 kept no such record, so any work from then counts as new.
  setNewWorkSince(isFirstVisit ? "" : (localStorage.getItem(NEW_WORK_SINCE) ?? 1));
  if (isFirstVisit) tell(withSafariAdvice(WHERE_WORK_LIVES));
  remind(REMINDER_MS);
  setInterval(remind, REMINDER_MS, 0);
  app.serviceManager.contents.fileChanged.connect((_, { newValue }) => {
    if (newValue?.name === ".coursework-progress") noteNewWork();
  });
  navigator.storage?.persist?.(); // asks the browser not to evict the work when space is short
}

function addWorkButtons(app, { Widget }) {
  const chooser = element("input", { type: "file", accept: ".zip", hidden: true });
  chooser.onchange = () => restore(app, chooser.files[0]).then(() => (chooser.value = ""));
  // A narrow screen shows only the first word of each label.
  const button = (label, properties) => {
    const [verb, ...rest] = label.split(" ");
    return element("button", { ariaLabel: label, ...properties }, verb, element("span", {}, ` ${rest.join(" ")}`));
  };
  const node = element(
    "div",
    { className: "cw-work", id: `${NAME}-work` },
    button(RESTORE, { title: `Bring back the zip from “${DOWNLOAD}”. Nothing is overwritten.`, onclick: () => chooser.click() }),
    button(DOWNLOAD, { className: "cw-download", title: withSafariAdvice(WHERE_WORK_LIVES), onclick: () => downloadAll(app) }),
    chooser,
  );
  app.shell.add(new Widget({ node }), "top", { rank: 1000 });
}
