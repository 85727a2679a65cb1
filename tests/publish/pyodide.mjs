// node pyodide.mjs RUNTIME SCRIPT INPUT
// Starts the site's own Python, runs SCRIPT there, and prints what its `main` returns for the text of INPUT.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [runtime, script, input] = process.argv.slice(2);
const folder = `${runtime}/`;
globalThis.fetch = async (path) => new Response(readFileSync(path));
// Node.js takes a file that ends in .js for a script, not a module.
const load = (name) =>
  import(
    name.endsWith(".mjs")
      ? pathToFileURL(folder + name)
      : `data:text/javascript;base64,${readFileSync(folder + name, "base64")}`
  );
const { python } = await (await load("python.js")).startPython(folder, load);
python.runPython(readFileSync(script, "utf8"));
python.guardTheStack();
console.log(python.globals.get("main")(readFileSync(input, "utf8")));
