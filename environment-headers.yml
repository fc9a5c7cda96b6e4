# The headers of NVIDIA's libraries, which `exec` and `nvcc` install on first use. ./primlab installs these packages
# without their dependencies, which are the libraries themselves and cannot run on the emulator.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-nvrtc-dev=13.0.88
  - cuda-nvtx-dev=13.0.85
  - cuda-profiler-api=13.0.85
  - libcublas-dev=13.1.0.3
  - libcufft-dev=12.0.0.61
  - libcurand-dev=10.4.0.35
  - libcusolver-dev=12.0.4.66
  - libcusparse-dev=12.6.3.3
