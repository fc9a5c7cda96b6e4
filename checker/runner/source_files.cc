#include "checker/runner/source_files.h"

#include "checker/runner/serve.h"

namespace checker {

namespace {

namespace fs = std::filesystem;

// The emulator normalizes each path lexically, which breaks one that leaves the symbolic link kIncludeDirectory through
// "..". Returns the original of such a `file`, and any other `file` unchanged.
std::string restore_path(std::string_view file) {
  std::error_code error;
  if (!file.starts_with('/') || fs::exists(file, error)) return std::string(file);
  const fs::path original = kIncludeDirectory / fs::path(file).lexically_relative(fs::absolute(kIncludeDirectory));
  return fs::exists(original, error) ? original : file;
}

}  // namespace

SourceFiles::SourceFiles(const RunnerConfig& config) : display_paths_(config.display_paths) {
  display_paths_[config.header_root + "/labs/"] = "labs/";
}

std::optional<std::string> SourceFiles::find_display_path(std::string_view recorded_file) const {
  const std::string path = restore_path(recorded_file);
  std::string_view file = path;
  if (is_main_file(file)) return display_paths_.at(std::string(kSourceName));
  if (file.starts_with(directory_prefix_)) file.remove_prefix(directory_prefix_.size());
  for (const auto& [prefix, display_prefix] : display_paths_) {
    if (!file.starts_with(prefix)) continue;
    // The submission's directory may be primlab's own, through which the headers of lib are then found.
    const std::string_view relative_path = file.substr(prefix.size());
    if (relative_path.starts_with("lib/") && fs::exists(prefix + "lib/prim.cuh")) return std::nullopt;
    return display_prefix + std::string(relative_path);
  }
  return std::nullopt;
}

std::string SourceFiles::read_text(std::string_view recorded_file) {
  return read_source_text(restore_path(recorded_file));
}

Location SourceFiles::publish_location(const Location& location) {
  const std::optional<std::string> display_path = find_display_path(location.file);
  if (!display_path) return {display_paths_.at(std::string(kSourceName)), 0};
  Location display_location{*display_path, location.line};
  if (!is_main_file(location.file) && published_locations_.insert(display_location).second) {
    get_judge_channel().send_message(
        {{"source_line", display_location}, {"text", read_source_line({restore_path(location.file), location.line})}});
  }
  return display_location;
}

void SourceFiles::publish_locations(Finding& finding) {
  for (Location& location : finding.locations) location = publish_location(location);
}

}  // namespace checker
