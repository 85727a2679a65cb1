"""Running source text as a notebook runs a cell."""

import linecache
from hashlib import sha256
from typing import Any


def run_cell(source: str, namespace: dict[str, Any] | None = None) -> dict[str, Any]:
    """The namespace after running the source, whose lines the recorder can then show.

    >>> run_cell("def double(n): return 2 * n")["double"](4)
    8
    """
    namespace = {"__name__": "__main__"} if namespace is None else namespace
    filename = f"<cell {sha256(source.encode()).hexdigest()[:12]}>"
    linecache.cache[filename] = (len(source), None, (source + "\n").splitlines(True), filename)
    exec(compile(source, filename, "exec", dont_inherit=True), namespace)
    return namespace
