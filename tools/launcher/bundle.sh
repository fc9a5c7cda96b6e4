# shellcheck shell=bash
# Implements ./primlab bundle, which copies the program and its shared libraries into a relocatable directory.

default_bundle_archs=75,80,90

print_bundle_usage() {
  cat <<EOF
Usage: ./primlab bundle --out DIR [--arch LIST] [--tests]

  --out DIR     a new or empty directory, or an earlier bundle
  --arch LIST   compute capabilities, such as 75,90; later GPUs run them too
                (default: the GPU that is present, or else $default_bundle_archs)
  --tests       also add the GPU tests, and test-on-gpu, which runs them
EOF
}

# Builds the Bazel target $2 for the compute capabilities $1, and copies it into the directory $3.
fill_bundle() {
  local archs=$1 target=$2 output_directory=$3 arch
  use_toolchain
  archs=${archs:-$(detect_gpu_archs)}
  archs=${archs:-$default_bundle_archs}
  while read -r arch; do
    list_compiler_archs | grep -xF -- "$arch" >/dev/null ||
      exit_with_error "unknown --arch '$arch'; the choices are $(list_compiler_archs | paste -sd,)"
  done <<<"${archs//,/$'\n'}"
  { mkdir -p "$output_directory" && touch "$output_directory/.primlab-bundle"; } 2>/dev/null ||
    exit_with_error "cannot write to $output_directory"

  build_targets "the bundle" "$archs" "//:$target"
  rm -rf "$output_directory/primlab.runfiles"
  cp --recursive --dereference --remove-destination "${root:?}/bazel-bin/$target/." "$output_directory"
  chmod -R u+w "$output_directory"
}

make_bundle() {
  local output_directory="" archs="" target=bundle_with_variants options
  options=$(getopt --name primlab --options h --longoptions out:,arch:,tests,help -- "$@") || exit 2
  eval "set -- $options"
  while [[ $1 != -- ]]; do
    case $1 in
      --out) output_directory=$2 && shift ;;
      --arch) archs=$2 && shift ;;
      --tests) target=bundle_with_tests ;;
      *)
        print_bundle_usage || exit 2
        return
        ;;
    esac
    shift
  done
  (($# == 1)) || exit_with_error "bundle does not take '$2'"
  [[ -n $output_directory ]] || exit_with_error "bundle needs --out DIR"
  output_directory=$(realpath -m -- "$output_directory")
  [[ -e $output_directory/.primlab-bundle || -z $(ls -A "$output_directory" 2>/dev/null) ]] ||
    exit_with_error "--out $output_directory is not empty and is not a bundle; choose a new or empty directory"

  fill_bundle "$archs" "$target" "$output_directory"
  print_message "bundled in $output_directory; copy that directory to the GPU machine and run the primlab in it"
}
