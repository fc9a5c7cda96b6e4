# shellcheck shell=bash
# Implements ./primlab package, which builds a conda package from a bundle.

print_package_usage() {
  cat <<EOF
Usage: ./primlab package --out DIR [--arch LIST]

  --out DIR     receives the package and compilers.yml, which lists its dependencies
  --arch LIST   as for ./primlab bundle (default: ${default_bundle_archs:?})
EOF
}

make_package() {
  local output_directory="" archs=$default_bundle_archs options builder_prefix work_directory
  options=$(getopt --name primlab --options h --longoptions out:,arch:,help -- "$@") || exit 2
  eval "set -- $options"
  while [[ $1 != -- ]]; do
    case $1 in
      --out) output_directory=$2 && shift ;;
      --arch) archs=$2 && shift ;;
      *)
        print_package_usage || exit 2
        return
        ;;
    esac
    shift
  done
  (($# == 1)) || exit_with_error "package does not take '$2'"
  [[ -n $output_directory ]] || exit_with_error "package needs --out DIR"
  [[ ! -s $output_directory/compilers.yml ]] || ls -- "$output_directory"/primlab-*.conda &>/dev/null ||
    exit_with_error "$output_directory/compilers.yml exists and is not from a primlab package; choose another --out"
  mkdir -p -- "$output_directory" || exit 2

  builder_prefix=$(ensure_environment "${root:?}/tools/conda/environment.yml")
  work_directory=$(mktemp -d)
  trap 'rm -rf "$work_directory"' RETURN
  fill_bundle "$archs" bundle_with_variants "$work_directory/bundle"
  cp -r "$root/tools/conda" "$work_directory/recipe"
  # The other packages of environment-headers.yml depend on large libraries that the emulator cannot run.
  grep -E '^  - (cuda-nvtx|cuda-profiler|libcurand)' "$root/environment-headers.yml" |
    cat "$work_directory/bundle/compilers.yml" - >"$work_directory/compilers.yml"
  sed -n 's/^  - .*=/  &/p' "$work_directory/compilers.yml" >>"$work_directory/recipe/recipe.yaml"
  # The version is the UTC timestamp of the last commit, so that versions increase monotonically.
  PRIMLAB_VERSION=$(TZ=UTC git -C "$root" log -1 --date=format-local:%Y.%m.%d.%H%M --format=%cd) \
  PRIMLAB_BUNDLE=$work_directory/bundle \
    "$builder_prefix/bin/rattler-build" build --quiet --recipe "$work_directory/recipe/recipe.yaml" --test skip \
    --package-format conda:3 --output-dir "$work_directory/built" >&2
  cp "$work_directory"/built/linux-64/primlab-*.conda "$work_directory/compilers.yml" "$output_directory/"
  print_message "packaged for $archs in $output_directory"
}
