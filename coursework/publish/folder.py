"""Putting a built site into the instructor's folder, and harming nothing else that is there.

The folder keeps a manifest with a digest of each file that was written. Only a file that still
matches it is ever replaced or removed.
"""

import json
from contextlib import suppress
from hashlib import sha256
from itertools import chain
from pathlib import Path

from coursework.support import InputError, visible_files, write_file

MANIFEST = ".coursework-site.json"
MANIFEST_FORMAT = 1

Digests = dict[str, list[str]]  # two for a file while it is being replaced


def require_hostable(folder: Path, sources: list[Path]) -> None:
    """Refuse a `folder` whose hosting would make one of `sources`, or a class's marks, public."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the site.")
    classes = (config.parent for config in folder.rglob("nbgrader_config.py"))
    for private in (each.expanduser().resolve() for each in chain(sources, classes)):
        if private.is_relative_to(folder):
            raise InputError(
                f"Hosting {folder} would make everything in {private} public, including any "
                f"solutions or marks. Give the site a folder of its own, such as {folder / 'site'}."
            )


def other_files(folder: Path) -> list[str]:
    """Return the visible files in `folder` that are not the site's, but would be hosted too."""
    return sorted(visible_files(folder).keys() - _read_manifest(folder).keys())


def install_site(site: Path, folder: Path) -> None:
    """Make `folder` hold the files of `site`, in place of those of an earlier one."""
    files = sorted(path for path in site.rglob("*") if path.is_file())
    new = {path.relative_to(site).as_posix(): _digest(path) for path in files}
    old = _read_manifest(folder)
    present = {name: _digest(folder / name) for name in old | new if _is_plain_file(folder, name)}
    ours = {name for name in present if present[name] in old.get(name, [])}
    changed = [name for name in new if present.get(name) != new[name]]
    if blocked := [name for name in changed if name not in ours and _is_taken(folder, name)]:
        more = f" (and {len(blocked) - 1} more)" if len(blocked) > 1 else ""
        raise InputError(
            f"The site needs the place of {folder / blocked[0]}{more}, but what is there is not "
            "as publish wrote it. Nothing was changed. Move it, or name another folder."
        )

    # Written first, so that a run that is cut short can be repeated.
    _write_manifest(folder, old | {name: [*old.get(name, []), new[name]] for name in new})
    for name in changed:
        write_file(folder / name, (site / name).read_bytes())
    for name in ours - new.keys():
        (folder / name).unlink()
        with suppress(OSError):  # the first folder that is not empty
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    _write_manifest(folder, {name: [digest] for name, digest in new.items()})


def _is_plain_file(folder: Path, name: str) -> bool:
    """Return whether `name` is a file inside `folder` that is not reached through a link."""
    path = folder.resolve() / name
    return path.is_file() and path.resolve() == path and path.is_relative_to(folder.resolve())


def _is_taken(folder: Path, name: str) -> bool:
    """Return whether `name` exists in `folder`, or a file or a link is on the path to it."""
    path, parents = folder / name, [folder / parent for parent in Path(name).parents[:-1]]
    is_linked = any(each.is_symlink() for each in [path, *parents])
    return is_linked or path.exists() or any(parent.is_file() for parent in parents)


def _digest(path: Path) -> str:
    """Return the SHA-256 digest of the file at `path`, in hexadecimal."""
    return sha256(path.read_bytes()).hexdigest()


def _read_manifest(folder: Path) -> Digests:
    """Return the digests of the files last published in `folder`, by name, or {} if none are
    known."""
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}  # with no manifest, every file counts as the instructor's


def _write_manifest(folder: Path, files: Digests) -> None:
    """Save `files`, the digests of the published files by name, as the manifest in `folder`."""
    write_file(folder / MANIFEST, json.dumps({"format": MANIFEST_FORMAT, "files": files}, indent=1))
