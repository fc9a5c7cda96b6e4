# The dependencies of tools/lint and .ci/run. They are separate from environment.yml, which students install.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint=1.7.12
  - biome=2.4.10
  - buildifier=8.5.1
  - check-jsonschema=0.35.0
  - clang-22=22.1.0
  - clang-tools=22.1.0
  - scipy=1.18.1
  - shellcheck=0.11.0
