# shellcheck shell=bash
# The assertion of the end-to-end scripts.

failure_count=0

# Runs the command ${@:3}. It must exit with the status $1, and its output must match the extended regular expression $2.
expect() {
  local output status
  output=$("${@:3}" 2>&1)
  status=$?
  [[ $status == "$1" && $output =~ $2 ]] && return
  ((++failure_count))
  printf 'FAILED: %s\nexpected status %s and /%s/, but got status %s and:\n%s\n\n' "${*:3}" "$1" "$2" "$status" "$output"
}
