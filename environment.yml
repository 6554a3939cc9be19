# The course and its tests, for conda. The packages and their bounds follow pyproject.toml.
name: clustering-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - chardet>=7
  - cycler>=0.12
  - ipython>=8.20
  - ipywidgets>=8.1
  - joblib>=1.3
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - matplotlib-base>=3.10
  - nbclient>=0.10
  - nbformat>=5.10
  - numba>=0.61
  - numpy>=2
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10.3
  - psutil>=5.9
  - scikit-learn>=1.6
  - scipy>=1.13
  - traitlets>=5.14
  - hypothesis
  - nbval
  - pytest
  - pytest-xdist
  - pyyaml
  - pip
  - pip:
      - --editable .
