# The dependencies of docs/notebook/try-notebook.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ipykernel=7.4.0
  - nbclient=0.11.0
  - ruff=0.16.9
