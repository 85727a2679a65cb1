"""Python for the browser: Pyodide, the wheels that the course needs, and the list of them."""

import json
import re
from base64 import b64decode
from hashlib import sha256
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jupyterlite_pyodide_kernel import constants

from coursework.publish.downloads import cached, node_program, npm_files, pip_wheels, run
from coursework.publish.wheels import write_wheel
from coursework.support import write_file

FOLDER = "static/pyodide"
LOCK = "pyodide-lock.json"
STDLIB = "python_stdlib.zip"
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", STDLIB, LOCK)
BYTECODE = "bytecode.json"
CACHE_TAG = "cpython-" + constants.PYODIDE_PYTHON_VERSION.replace(".", "")
SITE_PACKAGES = f"/lib/python{constants.PYODIDE_PYTHON_VERSION}/site-packages"

AT_START = (
    "asttokens==3.0.2",
    "comm==0.2.3",
    "decorator==5.3.2",
    "executing==2.3.0",
    "ipython==9.12.0",
    "ipython-pygments-lexers==1.2.0",
    "ipywidgets==8.1.9",
    "matplotlib-inline==0.2.2",
    "micropip==0.11.1",
    "pure-eval==0.2.4",
    "pygments==2.21.1",
    "railroad-diagrams==3.0.1",
    "stack-data==0.6.3",
    "tqdm==4.70.2",
    "traitlets==5.16.1",
)
NUMPY = "numpy==2.6.0"
KERNEL_WHEELS = ("ipykernel-*.whl", "piplite-*.whl", "pyodide_kernel-*.whl")

# Pygments' lexers, but for Python's and those that IPython's own lexer is built on.
UNUSED = re.compile(
    r"pygments/lexers/"
    r"(?!(__init__|_mapping|_(css|lilypond|scheme)_builtins"
    r"|css|data|html|javascript|jvm|lilypond|lisp|markup|perl|python|ruby|shell)\.py).*"
)
# Only this module makes IPython import its terminal, and so need prompt_toolkit and wcwidth.
REPLACED = {"IPython/terminal/embed.py": b"embed = None\n"}

Package = dict[str, Any]  # an entry of Pyodide's lock file


def add_runtime(site: Path, course: Path, scratch: Path) -> dict[str, Any]:
    """Put Python and the `course` wheel in a built `site`, and return the kernel's settings.

    `scratch` is a folder for temporary files.
    """
    folder = site / FOLDER
    for name, content in npm_files(f"pyodide@{constants.PYODIDE_VERSION}", PYODIDE_FILES).items():
        write_file(folder / name, content)
    lock = json.loads((folder / LOCK).read_bytes())

    platform = f"pyemscripten_{lock['info']['abi_version']}_wasm32"
    fetched = pip_wheels("wheels", AT_START, platform, constants.PYODIDE_PYTHON_VERSION)
    wheels = [_trimmed(content, scratch / name) for name, content in fetched.items()]
    kernel = site / "extensions" / constants.PYODIDE_KERNEL_NPM_NAME / "static"
    wheels += [path for pattern in KERNEL_WHEELS for path in kernel.glob(f"pypi/{pattern}")]
    # The kernel insists on a package of this name: 5 MB, for completions that IPython can do alone.
    wheels += [write_wheel(scratch, "jedi", "0", {}), course]

    wheels.append(write_wheel(scratch, "coursework-startup", "0", _precompile(folder, wheels)))
    added = (_add_wheel(path.name, path.read_bytes(), folder) for path in wheels)
    packages = {each["name"]: each for each in added}

    numpy = pip_wheels("numpy", [NUMPY], platform, constants.PYODIDE_PYTHON_VERSION)
    on_import = {
        "numpy": [
            (_add_wheel(*each, folder)["file_name"], sha256(each[1]).hexdigest())
            for each in numpy.items()
        ],
        "matplotlib": _from_distribution("matplotlib", lock["packages"]),
    }
    lock = {"info": lock["info"], "packages": packages, "on_import": on_import}
    write_file(folder / LOCK, json.dumps(lock, indent=1))
    # The page starts this before JupyterLite asks for a worker: JupyterLite's own, and our Python.
    worker = next(kernel.glob("comlink.worker.*.js")).relative_to(site).as_posix()
    write_file(folder / "worker.js", f'import "../../{worker}";\nimport "./kernel.js";\n')
    return {
        "pyodideUrl": f"./{FOLDER}/kernel.js",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": sorted(packages)},
    }


def wheel_address(filename: str, content: bytes) -> str:
    """Return the path in the runtime of the wheel `filename`, which changes with its `content`."""
    return f"wheels/{sha256(content).hexdigest()[:8]}/{filename}"


def _add_wheel(filename: str, content: bytes, folder: Path) -> Package:
    """Write the wheel `filename`, with `content`, into `folder`. Return its entry for the lock
    file.
    """
    address = wheel_address(filename, content)
    write_file(folder / address, content)
    name, version = filename.split("-")[:2]
    return {
        "name": name.replace("_", "-"),
        "version": version,
        "file_name": address,
        "sha256": sha256(content).hexdigest(),
        "install_dir": "site",
        "package_type": "package",
        "imports": [],
        "depends": [],
    }


def _from_distribution(name: str, packages: dict[str, Package]) -> list[tuple[str, str]]:
    """Return the address and digest of Pyodide's package `name` and its dependencies, but NumPy."""
    needed = [name]
    for each in needed:
        needed += [other for other in packages[each]["depends"] if other not in [*needed, "numpy"]]
    return [
        (f"{constants.PYODIDE_CDN_URL}/{packages[each]['file_name']}", packages[each]["sha256"])
        for each in needed
    ]


def _trimmed(wheel: bytes, path: Path) -> Path:
    """Write `wheel` to `path` without the parts that a browser never uses, and return `path`."""
    with ZipFile(BytesIO(wheel)) as source, ZipFile(path, "w") as copy:
        for entry in source.infolist():
            if not UNUSED.fullmatch(entry.filename):
                copy.writestr(entry, REPLACED.get(entry.filename) or source.read(entry))
    return path


def _precompile(folder: Path, wheels: list[Path]) -> dict[str, bytes]:
    """Compile what a kernel imports as it starts, which is most of a student's wait.

    The standard library's bytecode goes into its archive. The wheels' is returned.
    """
    script = Path(__file__).parent / "assets" / "precompile.mjs"

    def compile_in(place: Path) -> None:
        command = [node_program("node"), *map(str, [script, folder, BYTECODE, *wheels])]
        run(command, place, "Node.js could not run Pyodide")

    # It is most of the instructor's wait too, and a change to a notebook does not affect it.
    sources = [script.read_bytes(), (folder / STDLIB).read_bytes(), *map(_code_in, wheels)]
    output = cached("bytecode", sources, compile_in)[BYTECODE]
    for_wheels = {}
    with ZipFile(folder / STDLIB, "a") as stdlib:
        for source, encoded in sorted(json.loads(output).items()):
            if source.startswith(SITE_PACKAGES):
                path = PurePosixPath(source).relative_to(SITE_PACKAGES)
                compiled = path.parent / "__pycache__" / f"{path.stem}.{CACHE_TAG}.pyc"
                for_wheels[str(compiled)] = b64decode(encoded)
            else:
                entry = ZipInfo(source.partition(".zip/")[2] + "c")
                stdlib.writestr(entry, b64decode(encoded), ZIP_DEFLATED)
    return for_wheels


def _code_in(wheel: Path) -> bytes:
    """Return the names and sources of the modules in `wheel`, joined."""
    with ZipFile(wheel) as archive:
        modules = [name for name in archive.namelist() if name.endswith(".py")]
        return b"\0".join(name.encode() + archive.read(name) for name in modules)
