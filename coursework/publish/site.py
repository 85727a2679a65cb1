"""Building the site: JupyterLite, the lessons, our extension of it, and Python."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping
from hashlib import sha256
from importlib.metadata import files
from pathlib import Path
from typing import Any

from jupyterlite_pyodide_kernel.constants import PYODIDE_KERNEL_PLUGIN_ID

from coursework.publish import runtime
from coursework.publish.downloads import node_program, npm_files, run
from coursework.publish.folder import install_site
from coursework.publish.wheels import write_students_wheel
from coursework.support import CourseworkError, visible_files, write_file

ASSETS = Path(__file__).parent / "assets"
EXTENSION = "recursion-coursework"  # plugins.js registers itself under this name
# The scripts in assets/extension, in the order in which they are joined.
SCRIPTS = "common startup files saving lessons downloads stopping screen plugins"
# The module to take from each npm package. All but the first are the playground's editor.
LIBRARIES = {
    "fflate@0.8.2": "esm/browser.js",
    "@codemirror/autocomplete@6.20.4": "dist/index.js",
    "@codemirror/commands@6.11.2": "dist/index.js",
    "@codemirror/lang-python@6.2.1": "dist/index.js",
    "@codemirror/language@6.13.2": "dist/index.js",
    "@codemirror/state@6.7.6": "dist/index.js",
    "@codemirror/streamparser@6.0.0": "dist/index.js",
    "@codemirror/view@6.45.0": "dist/index.js",
    "@lezer/common@1.5.7": "dist/index.js",
    "@lezer/highlight@1.2.5": "dist/index.js",
    "@lezer/lr@1.4.15": "dist/index.js",
    "@lezer/python@1.1.22": "dist/index.js",
    "@marijn/find-cluster-break@1.0.4": "src/index.js",
    "crelt@1.0.7": "index.js",
    "style-mod@4.1.5": "src/style-mod.js",
    "w3c-keyname@2.2.8": "index.js",
}
CONFIG = "jupyter-lite.json"
LAB_EXTENSIONS = ("jupyterlite-pyodide-kernel", "jupyterlab-widgets")

SETTINGS = {
    "appName": "Recursion, hands on",
    "exposeAppInBrowser": True,
    "settingsOverrides": {
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
        # saving.js saves, and settles a conflict by keeping both versions, so nothing is asked.
        "@jupyterlab/docmanager-extension:plugin": {"lastModifiedCheckMargin": 10**15},
        "@jupyterlab/filebrowser-extension:browser": {"showLastModifiedColumn": False},
        "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True},
    },
}
DISABLED = [
    # JupyterLite has a loading screen of its own. After 12 seconds this one opens a dialog, which
    # offers to clear the workspace, and keeps the focus from the notebook.
    "@jupyterlab/apputils-extension:splash",
    "@jupyterlab/notebook-extension:cell-executor",  # ours saves the notebook first
    "@jupyterlite/application-extension:share-file",  # such a link would not carry the work
]


def write_site(lessons: Mapping[str, bytes], records: dict[str, str], folder: Path) -> Path:
    """Write the site for `lessons` into `folder`, and return the path of the students' wheel.

    `records` are the hidden files that a new course folder starts with.
    """
    node_program("node")  # say that it is missing before the wait, not after
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        site = scratch / "site"
        wheel = write_students_wheel(lessons, scratch)
        _build_jupyterlite(lessons, scratch / "source", site)
        shutil.copy(wheel, site)
        kernel = runtime.add_runtime(site, wheel, scratch)
        shutil.copytree(ASSETS / "site", site, dirs_exist_ok=True)
        _add_libraries(site / "static" / "libraries")
        _configure(site, kernel, _add_extension(site))
        write_file(site / "course.json", json.dumps(_description(site, lessons, records, wheel)))
        write_file(site / ".nojekyll", "")  # or GitHub Pages drops names that begin with _
        install_site(site, folder)
    return folder / wheel.name


def _build_jupyterlite(lessons: Mapping[str, bytes], source: Path, site: Path) -> None:
    """Build JupyterLite in `site`, with `lessons`, the kernel and the widgets' extension."""
    for name, content in lessons.items():
        write_file(source / "files" / name, content)
    extensions = [str(_extension_folder(each)) for each in LAB_EXTENSIONS]
    options = {
        "apps": ["lab"],
        "federated_extensions": extensions,
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "output_dir": str(site),
        "disable_addons": ["report"],
    }
    write_file(source / "jupyter_lite_config.json", json.dumps({"LiteBuildConfig": options}))
    command = [sys.executable, "-m", "jupyterlite_core", "build"]
    run(command, source, "JupyterLite could not build the site")


def _extension_folder(distribution: str) -> Path:
    """Return the folder in which `distribution` installed its JupyterLab extension."""
    for file in files(distribution) or []:
        if file.match("labextensions/*/*/package.json"):
            return Path(file.locate()).resolve().parent
    raise CourseworkError(f"{distribution} has no JupyterLab extension here. Install it again.")


def _add_libraries(folder: Path) -> None:
    """Fetch the site's JavaScript libraries from npm, and write them and their licences to
    `folder`.
    """
    for package, module in LIBRARIES.items():
        content = npm_files(package, [module, "LICENSE"])
        write_file(folder / f"{package.rpartition('@')[0]}.js", content[module])
        write_file(folder / f"{package.rpartition('@')[0]}-LICENSE.txt", content["LICENSE"])


def _add_extension(site: Path) -> dict[str, str]:
    """Add the extension that looks after a student's work, and return its entry for the config."""
    folder, sources = site / "extensions" / EXTENSION, ASSETS / "extension"
    parts = b"\n".join((sources / f"{name}.js").read_bytes() for name in SCRIPTS.split())
    write_file(folder / "extension.js", b'(() => {\n"use strict";\n' + parts + b"})();\n")
    shutil.copy(sources / "extension.css", folder)
    load = f"extension.js?{sha256(parts).hexdigest()[:8]}"
    return {"name": EXTENSION, "load": load, "extension": "./extension"}


def _configure(site: Path, kernel: dict[str, Any], extension: dict[str, str]) -> None:
    """Add the course's settings, the `kernel` settings and `extension` to the config file of
    `site`.
    """
    config = json.loads((site / CONFIG).read_bytes())
    data = config["jupyter-config-data"]
    data |= SETTINGS
    data["federated_extensions"].append(extension)
    data.setdefault("disabledExtensions", []).extend(DISABLED)
    data.setdefault("litePluginSettings", {})[PYODIDE_KERNEL_PLUGIN_ID] = kernel
    write_file(site / CONFIG, json.dumps(config, indent=1))


def _description(
    site: Path, lessons: Iterable[str], records: dict[str, str], wheel: Path
) -> dict[str, Any]:
    """Return what the extension and the service worker need to know about the built `site`.

    That includes the first of `lessons`, the hidden files `records`, and the address of `wheel`.
    """
    return {
        "version": sha256(repr(records).encode()).hexdigest(),  # which changes with any lesson
        "records": records,
        "first": next(iter(lessons)),
        "digests": {
            name: sha256(path.read_bytes()).hexdigest()[:16]
            for name, path in visible_files(site).items()
            if name != wheel.name
        },
        # A browser that has cached the extension of release 0.2.0 upgrades its lessons with these.
        "wheel": f"{runtime.FOLDER}/{runtime.wheel_address(wheel.name, wheel.read_bytes())}",
        "pyodide": f"{runtime.FOLDER}/pyodide.mjs",
        "lock": f"{runtime.FOLDER}/{runtime.LOCK}",
    }
