// A Python that can reach neither the student's work nor the network, and that can always be stopped.
//
// It runs in a worker, inside a sandboxed frame. The frame has an origin of its own, so the site's
// storage is closed to it, and its policy allows no requests. So the page hands it Python's files.
import { LOCK, MODULES } from "../static/pyodide/python.js";

const RUNTIME = new URL("../static/pyodide/", import.meta.url);
const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; worker-src data:";
const FRAME = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<script>
  onmessage = ({ data: { script, files }, ports }) => {
    const worker = new Worker("data:text/javascript," + encodeURIComponent(script), { type: "module" });
    worker.postMessage(files, ports);
    onmessage = () => worker.terminate();
  };
</script>`;

let downloads;

async function download(address) {
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${address} answered with status ${response.status}`);
  return response;
}

async function downloadPython() {
  const file = async (name) => [name, await (await download(new URL(name, RUNTIME))).arrayBuffer()];
  const core = ["python.js", LOCK, "pyodide.asm.wasm", "python_stdlib.zip", ...MODULES].map(file);
  const script = (await download(new URL("worker.js", import.meta.url))).text();
  const { packages } = await (await download(new URL(LOCK, RUNTIME))).json();
  const wheels = Object.values(packages).map((wheel) => file(wheel.file_name));
  return { script: await script, files: Object.fromEntries(await Promise.all([...core, ...wheels])) };
}

export class Sandbox {
  #frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", srcdoc: FRAME, hidden: true });
  #channel = new MessageChannel();
  #started;
  #waiting = []; // for each call that is not answered yet, the function that takes its reply

  constructor() {
    downloads ??= downloadPython().catch((error) => {
      downloads = null;
      throw error;
    });
    const loaded = new Promise((resolve) => (this.#frame.onload = resolve));
    document.body.append(this.#frame);
    this.#channel.port1.onmessage = ({ data }) => this.#waiting.shift()?.(data);
    this.#started = Promise.all([downloads, loaded]).then(([python]) =>
      this.#frame.contentWindow?.postMessage(python, "*", [this.#channel.port2]),
    );
  }

  // Calls a function of publish/playground.py. Resolves to its result and what it printed, as text.
  async call(name, argument) {
    await this.#started;
    const reply = await new Promise((resolve) => {
      this.#waiting.push(resolve);
      this.#channel.port1.postMessage({ name, argument });
    });
    const text = (value) => (typeof value === "string" ? value : "");
    if (reply?.failure) throw new Error(text(reply.failure));
    return { result: text(reply?.result), printed: text(reply?.printed) };
  }

  // Ends the worker, whatever it is doing. Calls that are waiting are never answered.
  stop() {
    this.#channel.port1.close();
    this.#frame.contentWindow?.postMessage("stop", "*");
    setTimeout(() => this.#frame.remove(), 100);
  }
}
