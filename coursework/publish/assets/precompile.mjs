// node precompile.mjs RUNTIME OUTPUT WHEEL...
// Starts the kernel in Pyodide, and writes the bytecode of each module that this loaded to OUTPUT,
// as JSON: in base 64, by the path of its source.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

// Left to itself, Node would quote the megabyte-long line that threw.
process.on("uncaughtException", (error) => {
  console.error(`${error.message} (Node.js ${process.version})`);
  process.exit(1);
});

const [runtime, output, ...wheels] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const pyodide = await loadPyodide();
const extractDir = pyodide.runPython("import sysconfig; sysconfig.get_path('purelib')");
for (const wheel of wheels) {
  pyodide.unpackArchive(new Uint8Array(readFileSync(wheel)), "zip", { extractDir });
}
const bytecode = pyodide.runPython(`
import base64, importlib.util, json, marshal, sys
try:
    import piplite, pyodide_kernel
finally:
    sys.stderr, sys.excepthook = sys.__stderr__, sys.__excepthook__  # so that an error is seen
import ipywidgets, pygments.lexers.python
import coursework.cli.lessons, coursework.publish.kernel, coursework.publish.playground, coursework.widgets
from coursework import *
# A first check loads every lesson, and whatever finds a fault and shows it.
def reverse(text):
    return text and reverse(text[1:])
repr(check("reverse", reverse)), trace(reverse, "ab").show().html

def pyc(module):
    """Marked as needing no check against its source (PEP 552)."""
    source = module.__loader__.get_data(module.__file__)
    code = compile(source, module.__file__, "exec", dont_inherit=True)
    header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + importlib.util.source_hash(source)
    return base64.b64encode(header + marshal.dumps(code)).decode()

modules = [each for each in list(sys.modules.values()) if type(each) is type(sys)]
loaded = [each for each in modules if hasattr(vars(each).get("__loader__"), "get_data")]
json.dumps({each.__file__: pyc(each) for each in loaded if vars(each).get("__file__", "").endswith(".py")})
`);
writeFileSync(output, bytecode);
