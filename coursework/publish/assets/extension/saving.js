// Saving open documents, so that neither another tab nor a closed one can lose what was written.
//
// Each tab remembers the text that it last loaded or saved. Comparing that with its own text and with
// the stored text shows who has changed what. Outputs are left out, since running a cell is no conflict.

const AUTOSAVE_MS = 2000;

const lastSynced = new WeakMap(); // a text, for each document
const tabs = new BroadcastChannel(SITE_KEY);

// Returns what was written in a document, given its content as Jupyter stores it.
function writtenIn(content) {
  const plain = (lines) => [lines].flat().join("").replace(/\r\n?/g, "\n"); // as an editor reads it
  if (!content?.cells) return typeof content === "string" ? plain(content) : JSON.stringify(content);
  const cells = content.cells.map((cell) => [cell.cell_type, plain(cell.source)]);
  return JSON.stringify(cells.filter(([, source]) => source.trim()));
}

// Returns the document as it is on the screen, in the form that Jupyter stores.
function onScreen({ model, contentsModel: { format } }) {
  return model.cells ? { format: "json", content: model.toJSON() } : { format, content: model.toString() };
}

const writtenOnScreen = (context) => writtenIn(onScreen(context).content);

function keepSafe(app, context) {
  if (lastSynced.has(context)) return;
  lastSynced.set(context, null);
  const noteLoaded = () => lastSynced.set(context, writtenOnScreen(context));
  context.ready.then(noteLoaded);
  wrap(context, "revert", (revert) => revert().then(noteLoaded));
  wrap(context, "save", (save) =>
    inTurn("files", async () => {
      if (context.isDisposed || (await loadIfChanged(app, context))) return;
      const written = writtenOnScreen(context);
      await save();
      if (written !== lastSynced.get(context)) {
        noteNewWork();
        tabs.postMessage("saved");
      }
      lastSynced.set(context, written);
      // JupyterLab marks the document as saved, even if more was typed meanwhile.
      if (!context.isDisposed && writtenOnScreen(context) !== written) context.model.dirty = true;
    }),
  );
}

// Loads the stored document if its text was changed elsewhere, and resolves to whether it did.
// If this tab has changed the text too, its version is first stored under another name.
async function loadIfChanged(app, context) {
  const { contents } = app.serviceManager;
  const options = { content: true, format: onScreen(context).format };
  const stored = await contents.get(context.path, options).catch(() => null);
  if (!stored || context.isDisposed) return false;
  const [theirs, ours, synced] = [writtenIn(stored.content), writtenOnScreen(context), lastSynced.get(context)];
  if (theirs === ours) lastSynced.set(context, ours);
  if (theirs === synced || theirs === ours) return false;
  if (ours !== synced) {
    const copy = await freePath(contents, context.path, "other");
    await contents.save(copy, onScreen(context));
    tell(`${context.path} was changed in two places at once. Both versions are kept: the one from this tab is now ${copy}.`, {
      "Open it": () => app.commands.execute("docmanager:open", { path: copy }),
    });
  }
  await context.revert();
  return true;
}

async function freePath(contents, path, word) {
  for (let number = 1; ; number++) {
    const candidate = path.replace(/(\.[^./]*)?$/, (ending) => `-${word}${number > 1 ? `-${number}` : ""}${ending}`);
    if (!(await contents.get(candidate, { content: false }).catch(() => null))) return candidate;
  }
}

// Saves are queued, so that the cells of a Run All keep their order.
function saveIfChanged(context) {
  return inTurn(`save ${context.path}`, async () => context.model?.dirty && context.save()).catch(console.warn);
}

function saveAll(app) {
  return Promise.all(openDocuments(app).filter((context) => context.model.dirty).map(saveIfChanged));
}

function catchUp(app) {
  const load = (context) => inTurn("files", () => loadIfChanged(app, context)).catch(console.warn);
  return Promise.all(openDocuments(app).map(load));
}

function saveAsYouGo(app, opener) {
  opener.opened.connect((_, widget) => keepSafe(app, widget.context));
  // JupyterLab's own timer stops after a save has failed.
  const autosave = () => saveAll(app).then(() => setTimeout(autosave, AUTOSAVE_MS));
  autosave();
  window.addEventListener("blur", () => saveAll(app));
  // A phone may end a hidden page without warning.
  document.addEventListener("visibilitychange", () => (document.hidden ? saveAll(app) : catchUp(app)));
  tabs.onmessage = () => catchUp(app);
}
