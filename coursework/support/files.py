"""Where the course's own notebooks are, and how a file is written."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

ADDED_MODULES = ".coursework-modules"  # in a course folder: one name on each line


def notebooks_folder() -> Path:
    """Return the folder of lessons: inside an installed package, or beside it in a clone."""
    package = Path(__file__).parent.parent
    installed = package / "notebooks"
    return installed if installed.is_dir() else package.parent / "notebooks"


def added_modules(folder: Path) -> list[str]:
    """Return the names of the modules in `folder` that register an instructor's own exercises."""
    with suppress(OSError):
        return (folder / ADDED_MODULES).read_text(encoding="utf-8", errors="replace").split()
    return []


def import_added_modules(folder: Path) -> None:
    """Import the `added_modules` of `folder`, so that its notebooks know their exercises."""
    import_modules(added_modules(folder), folder)


def import_modules(names: list[str], folder: Path) -> None:
    """Import the modules with these `names` from `folder`, and report any that fails."""
    for name in names:
        sys.path.append(str(folder))
        try:
            import_module(name)
        except Exception as error:  # one deleted or damaged module should not hide the rest
            print(f"The exercises of {name} are left out: {error}", file=sys.stderr)
        finally:
            sys.path.pop()


def visible_files(folder: Path) -> dict[str, Path]:
    """Return the files below `folder` by relative path, except hidden ones and Python's cache."""
    paths = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return {
        name.as_posix(): paths[name]
        for name in sorted(paths)
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def write_file(path: Path, content: str | bytes) -> None:
    """Write `content` to `path` atomically, so that an interrupt leaves nothing half done."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(4).hex()}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
