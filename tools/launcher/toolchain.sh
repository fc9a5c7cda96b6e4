# shellcheck shell=bash
# Installs conda environments into the user's cache, without root.

cache_directory=$(realpath -m "${PRIMLAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/primlab}")
micromamba_version=2.9.0-0
micromamba_url=${PRIMLAB_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/download/$micromamba_version/micromamba-linux-64}
micromamba_sha256=${PRIMLAB_MICROMAMBA_SHA256:-366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3}

print_message() { echo "primlab: $*" >&2; }

exit_with_error() {
  print_message "$@"
  exit 2
}

fetch_micromamba() {
  local target=$1 partial_file=$1.download
  print_message "found no micromamba, mamba or conda; fetching $micromamba_url"
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --output "$partial_file" "$micromamba_url"
  elif command -v wget >/dev/null; then
    wget --quiet --output-document "$partial_file" "$micromamba_url"
  else
    exit_with_error "fetching micromamba needs curl or wget"
  fi || exit_with_error "could not fetch micromamba; install it yourself, or set PRIMLAB_MICROMAMBA_URL to a mirror"
  if [[ $(sha256sum <"$partial_file") != "$micromamba_sha256  -" ]]; then
    rm -f "$partial_file"
    exit_with_error "the micromamba from $micromamba_url does not have the pinned checksum, so it was deleted"
  fi
  chmod +x "$partial_file"
  mv "$partial_file" "$target"
}

# Prints the path of micromamba, mamba or conda. Downloads micromamba if none is on PATH.
find_installer() {
  local downloaded_installer=$cache_directory/micromamba-$micromamba_version
  type -P micromamba || type -P mamba || type -P conda || {
    [[ -x $downloaded_installer ]] || fetch_micromamba "$downloaded_installer"
    echo "$downloaded_installer"
  }
}

# Prints the package specifications in the environment file $1, one per line.
list_package_specs() {
  tr -d '\r' <"$1" | sed -n '/^dependencies:/,/^[a-z]/s/^ *- *\([^ #]*\).*/\1/p'
}

# Runs the installer $1 with the remaining arguments, with conda-forge as the only channel. Miniconda configures
# Anaconda's channels, and its conda-anaconda-tos plugin refuses any command that includes them until the user accepts
# their terms of service. The plugin ignores an environment file's channels, and `env create` lacks --override-channels.
run_installer() {
  MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$cache_directory/mamba} \
    "$@" --yes --quiet --override-channels --channel conda-forge >&2
}

# Installs the packages of the environment file $1 into the prefix $2. Further arguments go to the installer.
create_environment() {
  local file=$1 prefix=$2 installer package_specs
  installer=$(find_installer) || exit
  print_message "installing $(basename "$file") into $prefix; this happens once"
  rm -rf "$prefix"
  mapfile -t package_specs < <(list_package_specs "$file")
  run_installer "$installer" create --prefix "$prefix" "${@:3}" "${package_specs[@]}" ||
    exit_with_error "could not install $file: $installer exited with status $?, and its error message is above"
  touch "$prefix/.complete"
}

# Installs the environment file $1 if necessary, and prints its prefix. The prefix contains a hash of the file, so a
# changed pin changes every compiler command and triggers a rebuild. Further arguments go to the installer.
ensure_environment() {
  local file=$1 prefix
  prefix=$cache_directory/env-$(grep -v '^#' "$file" | tr -d '\r' | sha256sum | cut -c1-12)
  if [[ ! -e $prefix/.complete ]]; then
    [[ $cache_directory != *[[:space:]]* ]] ||
      exit_with_error "the compilers fail in a path with spaces ($cache_directory); set PRIMLAB_CACHE to another one"
    mkdir -p "$cache_directory" 2>/dev/null && [[ -w $cache_directory ]] ||
      exit_with_error "cannot write to $cache_directory; set PRIMLAB_CACHE to another directory"
    (
      flock 9 # Serializes concurrent launchers, so that only the first installs the environment.
      [[ -e $prefix/.complete ]] || create_environment "$file" "$prefix" "${@:2}"
    ) 9>"$cache_directory/install.lock" || exit
  fi
  echo "$prefix"
}

# Restores the execute permission of the programs in the handout directory $1, which a download may have removed.
make_programs_executable() {
  local program
  for program in "$1/primlab" "$1/primlab.runfiles/primlab/checker/runner/runner"; do
    [[ -x $program ]] || chmod +x "$program"
  done
}
