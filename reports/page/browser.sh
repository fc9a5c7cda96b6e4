# shellcheck shell=bash
# Functions that open html_file in headless Chromium without network access. CHROMIUM overrides the browser.

temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT
html_file=$temporary_directory/report.html
dom_file=$temporary_directory/dom
console_file=$temporary_directory/console

# Host name resolution is disabled. The report's content security policy also blocks every request, and logs a blocked
# request to the console.
browser=("${CHROMIUM:-chromium}" --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --host-resolver-rules='MAP * ~NOTFOUND'
  --user-data-dir="$temporary_directory/profile" --enable-logging=stderr --virtual-time-budget=20000)
((EUID != 0)) || browser+=(--no-sandbox)

exit_with_error() {
  echo "browser-test: $*" >&2
  exit 1
}

# Usage: load_report WIDTH
# Writes the rendered contents of <main> to dom_file, and the console messages to console_file.
load_report() {
  "${browser[@]}" --window-size="$1,4000" --dump-dom "file://$html_file" 2>"$temporary_directory/log" |
    tr -d '\n' | sed 's|.*<body><main>||; s|</main><script type="application/json".*||' >"$dom_file"
  grep CONSOLE "$temporary_directory/log" >"$console_file" || true
}

# Usage: expect_content WIDTH PATTERN...
# Checks that the report, rendered WIDTH pixels wide, matches each extended regular expression PATTERN.
expect_content() {
  local pattern
  load_report "$1"
  [[ ! -s $console_file ]] || exit_with_error "unexpected console output: $(<"$console_file")"
  ! grep -oE '(NaN|undefined|<img|<b>bold).{0,60}' "$dom_file" ||
    exit_with_error "the report contains the invalid value or unescaped markup above"
  for pattern in 'browser checks completed' "${@:2}"; do
    grep -qE -- "$pattern" "$dom_file" || exit_with_error "the report does not match the pattern $pattern"
  done
}
