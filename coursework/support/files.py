"""Where the course's own notebooks are."""

from pathlib import Path


def notebooks_folder() -> Path:
    """The lessons and assignments: inside an installed package, or beside it in a clone."""
    package = Path(__file__).parent.parent
    installed = package / "notebooks"
    return installed if installed.is_dir() else package.parent / "notebooks"
