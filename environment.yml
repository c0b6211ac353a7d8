name: msvm-edu
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - cvxpy>=1.8
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - nbval
  - numba
  - numpy
  - pandas
  - scikit-learn
  - scipy
  - tqdm
  - pip
  - pip:
      - -e .
