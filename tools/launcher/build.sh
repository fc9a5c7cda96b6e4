# shellcheck shell=bash
# Functions that build and test with the pinned Bazel version.

min_driver_version=580 # The first driver release that supports CUDA 13.

use_toolchain() {
  PRIMLAB_TOOLCHAIN=$(ensure_environment "${root:?}/environment.yml") || exit
  export PRIMLAB_TOOLCHAIN
}

# Bypasses conda's `bazel` wrapper, which splits arguments that contain spaces. Bazel's helper programs find their
# shared libraries only if the output root is share/bazel.
bazel() {
  (cd "$root" && JAVA_HOME=$PRIMLAB_TOOLCHAIN/lib/jvm \
    exec "$PRIMLAB_TOOLCHAIN/bin/bazel-real" --output_user_root="$PRIMLAB_TOOLCHAIN/share/bazel" --nohome_rc "$@")
}

list_compiler_archs() {
  "$PRIMLAB_TOOLCHAIN/bin/nvcc" --list-gpu-arch | sed 's/compute_//' | sort -n
}

# Prints the compute capabilities to build for, such as "75,90", or nothing if no GPU supports CUDA 13. In that case the
# program detects and reports the reason.
detect_gpu_archs() {
  local capability driver
  { nvidia-smi --query-gpu=compute_cap,driver_version --format=csv,noheader 2>/dev/null || true; } |
    while IFS=', ' read -r capability driver; do
      [[ $capability =~ ^[0-9]+\.[0-9]$ && ${driver%%.*} -ge $min_driver_version ]] || continue
      # A GPU newer than nvcc runs the PTX of the newest architecture that nvcc supports.
      list_compiler_archs | awk -v gpu_arch="${capability/./}" '$1 <= gpu_arch + 0' | tail -n 1
    done | sort -nu | paste -sd,
}

# Buffers the log of the build of $1, and copies it to standard output only after 3 seconds or an error line.
show_output_if_slow_or_failed() {
  local line buffered_output="" start=$SECONDS
  while IFS= read -r line; do
    buffered_output+=$line$'\n'
    if ((SECONDS - start > 3)) || [[ $line == ERROR* || $line == FATAL* ]]; then
      print_message "building $1; later runs reuse the result"
      printf '%s' "$buffered_output"
      exec cat
    fi
  done
}

# Builds the targets ${@:3}, which $1 describes, for the compute capabilities $2. Bazel's output is hidden if the build
# is up to date, and standard input is left unread.
build_targets() {
  bazel build --config=brief --cuda_archs="$2" "${@:3}" 2>&1 </dev/null | show_output_if_slow_or_failed "$1" >&2
}

# Builds the program //:$1, and replaces this process with it. The remaining arguments are the program's.
build_and_run() {
  export PRIMLAB_CHECKOUT=$root
  use_toolchain
  build_targets primlab "$(detect_gpu_archs)" "//:$1"
  exec "$root/bazel-bin/$1" "${@:2}"
}

# Runs the tests, then prints how many test cases passed and failed.
run_tests() {
  local status=0 log passed failed
  log=$(mktemp)
  bazel test --cuda_archs="$(detect_gpu_archs)" --keep_going "$@" //... | tee "$log" || status=1
  passed=$(sed -n 's/.*Test cases:.* \([0-9]*\) passing.*/\1/p' "$log")
  failed=$(sed -n 's/.*Test cases:.* \([0-9]*\) failing.*/\1/p' "$log")
  rm -f "$log"
  # A test that fails to build reports no test cases, so a nonzero `status` counts as at least one failure.
  echo "${passed:-0} passed, $((failed > status ? failed : status)) failed"
  return "$status"
}
