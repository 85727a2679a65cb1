// The worker inside a sandbox. It gets Python's files, and then answers calls one at a time.

const FOLDER = "https://python.invalid/"; // stands for the files; nothing is really fetched
const MAX_PRINTED = 20_000;

// WebKit quotes a module's whole `data:` address in each line of a stack, and Pyodide hangs on parsing that.
Error.stackTraceLimit = 0;

let printed = "";

async function start(files) {
  self.fetch = async (address) =>
    new Response(files[String(address).slice(FOLDER.length)], { headers: { "Content-Type": "application/wasm" } });
  const load = (name) => {
    // The last line names the module, or each error would quote all of it.
    const source = `${new TextDecoder().decode(files[name])}\n//# sourceURL=${name}`;
    return import(`data:text/javascript,${source.replace(/[%#?\s]|[^\0-~]/gu, encodeURIComponent)}`);
  };
  const { python } = await (await load("python.js")).startPython(FOLDER, load);
  const decoder = new TextDecoder();
  const write = (bytes) => {
    if (printed.length <= MAX_PRINTED) printed += decoder.decode(bytes, { stream: true });
    return bytes.length;
  };
  python.setStdout({ write, isatty: true });
  python.setStderr({ write, isatty: true });
  python.setStdin({ stdin: () => null });
  // WebKit can end a worker only while it runs JavaScript. With this, Python often calls some, to look for a signal.
  python.setInterruptBuffer(new Int32Array(1));
  // The course's wheel has the instructor's own modules and data too, beside the lessons.
  python.FS.chdir(String(python.pyimport("coursework.support").notebooks_folder()));
  return { python, playground: python.pyimport("coursework.publish.playground") };
}

onmessage = ({ data: files, ports: [port] }) => {
  const started = start(files);
  port.onmessage = async ({ data: { name, argument } }) => {
    try {
      const { python, playground } = await started;
      printed = "";
      // Asynchronously, as a kernel runs a cell: Chromium then gives Python a stack of the same size.
      const globals = python.toPy({ guard: python.guardTheStack, job: playground[name], argument });
      const result = await python.runPythonAsync("guard(); job(argument)", { globals });
      python.runPython("import sys; sys.__stdout__.flush()");
      port.postMessage({ result, printed: printed.length > MAX_PRINTED ? `${printed.slice(0, MAX_PRINTED)}…` : printed });
    } catch (error) {
      port.postMessage({ failure: String(error.message).trim().split("\n").pop() });
    }
  };
};
