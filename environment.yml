# From the top of a clone: conda env create -f environment.yml
name: coursework
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - jupyterlab>=4.4
  - ipywidgets>=8.1
  - matplotlib-base>=3.8 # matplotlib without its desktop windows
  - numpy>=2.0
  - pytest>=8
  - nbval>=0.11
  - nodejs>=18 # for `coursework publish`
  - pip
  - pip:
      - --editable .[dev]
