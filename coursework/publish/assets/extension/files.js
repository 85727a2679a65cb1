// The student's stored files: reading and writing them, and the checks that JupyterLite lacks.

const STORAGE_FULL =
  "This browser has no room left, so your latest changes are not saved. Download your work now: " +
  "the download has what is on the screen. Then free some space on this device.";

const encode = (text) => new TextEncoder().encode(text);
const decode = (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);

// Resolves to the bytes of a stored file, or to null if there is none.
function read(contents, path) {
  return contents.get(path, { content: true }).then(bytesOf, () => null);
}

function bytesOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
  return encode(format === "json" ? JSON.stringify(content, null, 1) : content);
}

// Resolves to the bytes of each file in and below a folder, by path.
async function readFolder(contents, folder, wanted = /./) {
  const files = new Map();
  for (const { path, type } of (await contents.get(folder, { content: true })).content) {
    if (type === "directory") for (const entry of await readFolder(contents, path, wanted)) files.set(...entry);
    else if (wanted.test(path)) files.set(path, bytesOf(await contents.get(path, { content: true })));
  }
  return files;
}

async function write(contents, path, bytes) {
  for (const { index } of path.matchAll("/")) {
    const folder = path.slice(0, index);
    await contents.get(folder, { content: false }).catch(() => contents.save(folder, { type: "directory" }));
  }
  await contents.save(path, modelOf(path, bytes));
}

function modelOf(path, bytes) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    return path.endsWith(".ipynb") ? { format: "json", content: JSON.parse(text) } : { format: "text", content: text };
  } catch {
    return { format: "base64", content: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
  }
}

// JupyterLite's rename replaces whatever has the new name. Status 409 makes JupyterLab ask first.
function guardRenaming(app, drive, { ServerConnection }, { DriveContentsProcessor }) {
  // For Python, as on a disk, `os.replace` does replace.
  const { contents } = app.serviceManager;
  const replace = contents.rename.bind(contents);
  DriveContentsProcessor.prototype.rename = ({ path, data }) => replace(path, data.newPath).then(() => null);
  wrap(contents, "rename", async (rename, path, newPath) => {
    if (path === newPath) return drive.get(path);
    const isEdited = openDocuments(app).some((context) => context.path === newPath && context.model.dirty);
    const stored = await (await drive.storage).keys();
    if (isEdited || stored.some((key) => key === newPath || key.startsWith(`${newPath}/`))) {
      throw new ServerConnection.ResponseError(new Response(null, { status: 409 }), `There is already a ${newPath}.`);
    }
    return rename(path, newPath);
  });
}

// JupyterLab starts these questions on the answer that destroys work. A new name ends with Enter,
// so a second Enter would give that answer unread.
function startOnCancel({ Dialog }) {
  const { onAfterAttach } = Dialog.prototype;
  Dialog.prototype.onAfterAttach = function (message) {
    onAfterAttach.call(this, message);
    if (["Overwrite", "Revert"].includes(document.activeElement.textContent)) this.node.querySelector(".jp-mod-reject")?.focus();
  };
}

// JupyterLite numbers new files by counters, which know nothing of uploaded or restored files.
function guardNewFiles(drive) {
  wrap(drive, "newUntitled", async (newUntitled, options) => {
    const type = options?.type ?? "notebook";
    const counters = await drive.counters;
    const names = (await drive.get(options?.path ?? "", { content: true })).content.filter((each) => each.type === type);
    const taken = names.map(({ name }) => name.match(/^untitled(?: folder)?(\d*)/i)).filter(Boolean);
    const last = Math.max((await counters.getItem(type)) ?? -1, ...taken.map((match) => Number(match[1])));
    await counters.setItem(type, last);
    return newUntitled(options);
  });
}

// When storage is full, the copy of the site makes way for the student's work. If that is not
// enough, the student is told, in place of JupyterLab's empty dialog.
function guardFullStorage(app, drive, { DriveContentsProcessor }) {
  const isFull = (error) => error?.name === "QuotaExceededError";
  const withRoom = async (store, ...args) => {
    try {
      return await store(...args).catch(async (error) => {
        if (!isFull(error) || !(await window.caches?.delete(SITE_KEY))) throw error;
        return store(...args);
      });
    } catch (error) {
      if (!isFull(error)) throw error;
      tell(STORAGE_FULL, { [DOWNLOAD]: () => downloadAll(app) });
      throw Object.assign(new Error(STORAGE_FULL), { name: "ModalCancelError" }); // which opens no dialog
    }
  };
  wrap(drive, "save", withRoom);
  wrap(drive, "rename", withRoom);
  // A document must still open when there is no room for its checkpoint.
  wrap(drive, "createCheckpoint", (create, path) => withRoom(create, path).catch(() => ({ id: "", last_modified: "" })));
  // Python would wait for ever for the answer to a request that failed.
  const { processDriveRequest } = DriveContentsProcessor.prototype;
  DriveContentsProcessor.prototype.processDriveRequest = function (request) {
    return processDriveRequest.call(this, request).catch(() => null);
  };
}
