# Every target sets up what it needs, in .venv. OPTIONS are passed on to Jupyter or pytest.
PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses=auto

.PHONY: lab test test-slow audit lint refresh site kit bench

lab: .venv/.course  ## Open the course, on your own copy of the lessons
	$(BIN)/coursework lab -- $(OPTIONS)

# A file's tests stay together, as a notebook's cells must. In their own order, the slow ones start first.
test: .venv/.dev  ## Unit tests, doctests, the docs' examples and every lesson
	$(BIN)/python -m compileall -q coursework  # once, and not in every kernel
	$(PYTEST) --dist=loadfile --no-loadscope-reorder $(OPTIONS)

test-slow: audit  ## The audit, and the browser edition in Chromium, Firefox and WebKit; needs npm
	$(BIN)/pytest -m edition tests/publish tests/compatibility $(OPTIONS)

audit: .venv/.dev  ## That no wrong variant of a model answer passes; the checker's whole corpus; the whole kit and site; each lesson in JupyterLab
	$(PYTEST) --dist=worksteal -m audit tests $(OPTIONS)

lint: .venv/.dev  ## Style, types and the order of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

refresh: .venv/.dev  ## Run the lessons and save their outputs
	$(BIN)/python tools/refresh.py

site: .venv/.dev  ## The web edition, in build/site, with the lessons to run; needs npm
	$(BIN)/python tools/build_site.py

kit: .venv/.dev  ## Slides, worksheets and solutions for each lesson, in build/kit
	$(BIN)/coursework kit build/kit

bench: .venv/.dev  ## Our speed beside the baselines; needs a C compiler
	$(BIN)/python -m benchmarks $(OPTIONS)
	$(BIN)/python -m benchmarks.tracing
	$(BIN)/python -m benchmarks.marking
	$(BIN)/python -m benchmarks.waits

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/.course: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@ .venv/.course
