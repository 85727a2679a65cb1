// Starts Python with the course and its packages: for a kernel, an upgrade or the playground.

export const LOCK = "pyodide-lock.json";
export const MODULES = ["pyodide.mjs", "pyodide.asm.mjs", "../libraries/fflate.js"];
const MAX_STACK_BYTES = 180_000; // about 400 cached calls deep; Chromium gives out at about 600

// `folder` is the address of this folder. The playground's sandbox has a `load` of its own.
export async function startPython(folder, load = (name) => import(folder + name)) {
  const modules = Promise.all(MODULES.map(load));
  const lock = await (await get(folder + LOCK, { cache: "no-cache" })).json();
  const wheels = Object.values(lock.packages).map(async (wheel) => (await get(folder + wheel.file_name)).arrayBuffer());
  const [{ loadPyodide }, { default: createPyodideModule }, { unzipSync }] = await modules;
  const python = await loadPyodide({
    indexURL: folder,
    packageBaseUrl: folder,
    lockFileContents: lock,
    createPyodideModule,
  });
  // Pyodide's own installer unpacks a wheel in Python, which takes several times as long.
  const { FS } = python;
  const packages = python.runPython("__import__('site').getsitepackages()[0]");
  for (const wheel of await Promise.all(wheels)) {
    for (const [name, content] of Object.entries(unzipSync(new Uint8Array(wheel)))) {
      FS.mkdirTree(`${packages}/${name}`.replace(/[^/]*$/, ""));
      if (!name.endsWith("/")) FS.writeFile(`${packages}/${name}`, content, { canOwn: true });
    }
  }
  python.runPython("__import__('importlib').invalidate_caches()");
  python.guardTheStack = () => guardTheStack(python._module);
  return { python, lock };
}

// Makes recursion through C (`functools.cache`, `sum`) raise an error before it can crash the worker.
// Python watches a stack in its own memory. But the browser's, which grows along with it and is out of
// its sight, overflows long before. So this tells Python that its stack is a short one.
function guardTheStack(c) {
  const bottom = c._emscripten_stack_get_base() - MAX_STACK_BYTES;
  c._PyUnstable_ThreadState_SetStackProtection(c._PyThreadState_Get(), bottom, MAX_STACK_BYTES);
}

async function get(address, options) {
  const response = await fetch(address, options);
  if (!response.ok) throw new Error(`${address} answered with status ${response.status}`);
  return response;
}
