# Copy this file to .github/workflows/cuda.yml, and set the repository variable PRIMLAB_REPOSITORY to the OWNER/NAME of
# your copy of primlab. The tests then run without a GPU, and fail on a race or an invalid access.
name: CUDA tests
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.PRIMLAB_REPOSITORY }}
          path: .primlab
      - name: Install CMake
        run: pipx install 'cmake==4.4.*'
      - name: Select primlab's nvcc
        run: |
          toolkit=$(.primlab/primlab nvcc --print-toolkit)
          echo "$toolkit/bin" >> "$GITHUB_PATH"
          echo "CUDACXX=$toolkit/bin/nvcc" >> "$GITHUB_ENV"
      - run: cmake -B build && cmake --build build --parallel
      - run: ctest --test-dir build --output-on-failure
