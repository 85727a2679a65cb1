#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the autograder's image.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")"

if ! python3 -c 'import ctypes, pip; ctypes.CDLL("libseccomp.so.2")'; then
    apt-get update
    apt-get install --yes libseccomp2 python3-pip
fi

# The image's own Python may be too old. uv finds the instructor's version, or downloads it.
python3 -m pip install --target tools uv
tools/bin/uv venv --python $python venv
tools/bin/uv pip install --python venv --compile-bytecode --no-cache $requirements
rm -r tools
venv/bin/python -m compileall -q coursework

# A question that needs another package, or a file, should fail now and not for a student.
venv/bin/python - <<'END'
from pathlib import Path
from coursework.classroom.gradescope import Course, load_assignment
load_assignment(Course(Path("course").resolve()), "$name")
END
