"""`coursework publish`: write the site that runs the course in a browser."""

from importlib.util import find_spec
from pathlib import Path

from coursework.cli.lessons import records
from coursework.cli.material import gather_material, listed
from coursework.publish.folder import other_files, require_hostable
from coursework.support import CourseworkError, notebooks_folder

NEEDED = ("jupyterlite_core", "jupyterlite_pyodide_kernel")


def publish(folder: Path, add: list[Path]) -> None:
    """Write the site into `folder`, with an instructor's own lessons from the folders in `add`."""
    if not all(map(find_spec, NEEDED)):
        raise CourseworkError(
            "Publishing needs JupyterLite, which is not installed. "
            "In the course's own folder, run: pip install '.[publish]'"
        )
    from coursework.publish.site import write_site

    material = gather_material(notebooks_folder(), add)
    folder = folder.expanduser().resolve()
    require_hostable(folder, [notebooks_folder(), *add])
    print(*material.remarks, "Building the site…", sep="\n", flush=True)
    wheel = write_site(material.files, records(material), folder)
    print(f"The site is in {folder}. Host that folder, and link to its lab/index.html.")
    print(f"Its playground is play/index.html. The students' wheel is {wheel}")
    print(f'To try the site here: python -m http.server --bind 127.0.0.1 --directory "{folder}"')
    if others := listed(other_files(folder)):
        print(f"The folder also has files of your own, which hosting it makes public: {others}")
