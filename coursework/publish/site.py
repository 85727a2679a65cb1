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
from coursework.support import CourseworkError, write_file

ASSETS = Path(__file__).parent / "assets"
EXTENSION = "recursion-coursework"  # extension.js registers itself under this name
ZIP_LIBRARY = "fflate@0.8.2"
CONFIG = "jupyter-lite.json"
LAB_EXTENSIONS = ("jupyterlite-pyodide-kernel", "jupyterlab-widgets")

SETTINGS = {
    "appName": "Recursion, hands on",
    "exposeAppInBrowser": True,
    "settingsOverrides": {
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
        "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2},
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
    """Write the site for these files of the course folder. Returns the students' wheel.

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
        _configure(site, kernel, _add_extension(site))
        write_file(site / "course.json", json.dumps(_description(lessons, records, wheel)))
        write_file(site / ".nojekyll", "")  # or GitHub Pages drops names that begin with _
        install_site(site, folder)
    return folder / wheel.name


def _build_jupyterlite(lessons: Mapping[str, bytes], source: Path, site: Path) -> None:
    """Of the extensions that are installed here, the site gets only the kernel and the widgets."""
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
    """Where a distribution installed its JupyterLab extension, in whichever environment."""
    for file in files(distribution) or []:
        if file.match("labextensions/*/*/package.json"):
            return Path(file.locate()).resolve().parent
    raise CourseworkError(f"{distribution} has no JupyterLab extension here. Install it again.")


def _add_extension(site: Path) -> dict[str, str]:
    """Add the script that looks after a student's work. Returns its entry for the settings."""
    folder = site / "extensions" / EXTENSION
    script = (ASSETS / "extension.js").read_bytes()
    library = npm_files(ZIP_LIBRARY, ["esm/browser.js", "LICENSE"])
    write_file(folder / "extension.js", script)
    write_file(folder / "extension.css", (ASSETS / "extension.css").read_bytes())
    write_file(folder / "fflate.js", library["esm/browser.js"])
    write_file(folder / "fflate-LICENSE.txt", library["LICENSE"])
    load = f"extension.js?{sha256(script).hexdigest()[:8]}"
    return {"name": EXTENSION, "load": load, "extension": "./extension"}


def _configure(site: Path, kernel: dict[str, Any], extension: dict[str, str]) -> None:
    config = json.loads((site / CONFIG).read_bytes())
    data = config["jupyter-config-data"]
    data |= SETTINGS
    data["federated_extensions"].append(extension)
    data.setdefault("disabledExtensions", []).extend(DISABLED)
    data.setdefault("litePluginSettings", {})[PYODIDE_KERNEL_PLUGIN_ID] = kernel
    write_file(site / CONFIG, json.dumps(config, indent=1))


def _description(lessons: Iterable[str], records: dict[str, str], wheel: Path) -> dict[str, Any]:
    """What extension.js needs to know about this version of the site."""
    return {
        "version": sha256(repr(records).encode()).hexdigest(),  # which changes with any lesson
        "records": records,
        "first": min(name for name in lessons if name.endswith(".ipynb")),
        # Not the copy at the top, which is still the old one while a new site is being uploaded.
        "wheel": f"{runtime.FOLDER}/{runtime.wheel_address(wheel.name, wheel.read_bytes())}",
        "pyodide": f"{runtime.FOLDER}/pyodide.mjs",
        "lock": f"{runtime.FOLDER}/{runtime.LOCK}",
    }
