// A way out of code that never ends, and of a crash. In a browser, only a restart ends the worker.

const ENDLESS = {
  title: "Stop Python?",
  reason: "In a browser, the only way to stop running code is to restart Python.",
  refusal: "Keep waiting",
};
const CRASHED = {
  title: "Python has crashed",
  reason: "In a browser, very deep recursion or running out of memory can do that.",
  refusal: "Not now",
};

const unfinishedCells = new WeakMap(); // a count, for each notebook's model

// Saving first keeps the cell that never ends, and lets a cell verify the notebook as it is.
async function runCell(app, notebook, options) {
  const count = (change) => unfinishedCells.set(options.notebook, (unfinishedCells.get(options.notebook) ?? 0) + change);
  const context = openDocuments(app).find((each) => each.model === options.notebook);
  count(1);
  if (context) await saveIfChanged(context);
  return notebook.runCell(options).finally(() => count(-1));
}

async function offerRestart(panel, { title, reason, refusal }, { showDialog, Dialog }) {
  const { button } = await showDialog({
    title,
    body: `${reason} A restart keeps your notebook but not its variables, so run its cells again.`,
    buttons: [Dialog.cancelButton({ label: refusal }), Dialog.warnButton({ label: "Restart Python" })],
  });
  if (button.accept) await saveIfChanged(panel.context).then(() => panel.sessionContext.restartKernel());
}

// An explorer keeps the kernel busy while no cell is running.
function interruptCommands(notebooks, apputils) {
  const interrupt = async () => {
    const panel = notebooks.currentWidget;
    const isBusy = unfinishedCells.get(panel?.model) || panel?.sessionContext.session?.kernel?.status === "busy";
    if (isBusy) await offerRestart(panel, ENDLESS, apputils);
  };
  return { "notebook:interrupt-kernel": interrupt, "kernelmenu:interrupt": interrupt };
}

// A kernel that has crashed looks busy for ever. It says so only in the notebook's log.
function watchForCrashes(panel, loggers, apputils) {
  loggers.getLogger(panel.context.path).contentChanged.connect(({ outputAreaModel: log }, change) => {
    const last = change === "append" ? JSON.stringify(log.get(log.length - 1).toJSON()) : "";
    if (!panel.isDisposed && last.includes("The cause of the error was")) offerRestart(panel, CRASHED, apputils);
  });
}
