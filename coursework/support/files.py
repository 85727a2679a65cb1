"""Where the course's own notebooks are, and how a file is written."""

import os
from pathlib import Path


def notebooks_folder() -> Path:
    """The lessons and assignments: inside an installed package, or beside it in a clone."""
    package = Path(__file__).parent.parent
    installed = package / "notebooks"
    return installed if installed.is_dir() else package.parent / "notebooks"


def write_file(path: Path, content: str | bytes) -> None:
    """Write all of a file or none of it, so that an interrupt leaves nothing half done."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(4).hex()}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
