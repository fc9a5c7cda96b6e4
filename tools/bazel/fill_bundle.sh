#!/usr/bin/env bash
# Usage: fill_bundle.sh TOOLCHAIN OUT ENVIRONMENT_FILE [FILE PATH_IN_OUT]...
set -euo pipefail
toolchain=$1 output_directory=$2 environment=$3
shift 3

# Copies the file $1 to the path $2 in the bundle. An executable or a shared library is stripped, and the toolchain's
# shared libraries that it needs are copied to lib/.
copy_into_bundle() {
  local file=$1 destination=$output_directory/$2 name library
  [[ -d ${destination%/*} ]] || mkdir -p "${destination%/*}"
  if [[ (${file##*/} == *.* && $file != *.so) || $(head -c 4 "$file") != $'\x7fELF' ]]; then
    cp --dereference "$file" "$destination"
    return
  fi
  "$toolchain/bin/strip" -o "$destination" "$file"
  ldd "$file" | while read -r name _ library _; do
    if [[ $library == "$toolchain"/* && ! -e $output_directory/lib/$name ]]; then
      "$toolchain/bin/strip" -o "$output_directory/lib/$name" "$library"
    fi
  done
}

mkdir -p "$output_directory/lib"
copy_into_bundle "$toolchain/bin/bwrap" bin/bwrap
while (($# > 0)); do
  copy_into_bundle "$1" "$2"
  shift 2
done

# The cpu-simd.cc of a problem directory includes Highway, which a system's compiler usually lacks.
cp --recursive "$toolchain/include/hwy" "$output_directory/primlab.runfiles/primlab/"

# compilers.yml lists the subset of the toolchain that `check` and a problem directory need.
grep -E '^(channels|dependencies):|^  - (conda-forge|nodefaults|binutils|gxx|sysroot|cuda-|cccl)' "$environment" \
  >"$output_directory/compilers.yml"
