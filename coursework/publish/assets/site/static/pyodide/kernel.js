// JupyterLite's kernel imports this in place of Pyodide. Python starts as soon as it is imported, so
// a worker that the page makes early has done most of its work by the time that a notebook opens.
import { startPython } from "./python.js";

const started = startPython(new URL(".", import.meta.url).href).then(({ python, lock }) => {
  python.pyimport("pyodide_kernel");
  python.pyimport("coursework.publish.kernel").start(python.toPy(lock.on_import), python.guardTheStack);
  python.pyimport("piplite.piplite"); // JupyterLite would, when each import must also search the drive
  // Every lesson's first cell imports these.
  for (const name of ["exercises", "tracing", "widgets"]) python.pyimport(`coursework.${name}`);
  return python;
});

export async function loadPyodide({ stdout, stderr }) {
  const python = await started;
  python.setStdout({ batched: stdout });
  python.setStderr({ batched: stderr });
  return python;
}
