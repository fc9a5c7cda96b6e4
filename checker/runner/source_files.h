// Identifies the submission's own files among those that the compiler has recorded.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "checker/protocol.h"

namespace checker {

class SourceFiles {
 public:
  // The current directory must be the runner's working directory.
  explicit SourceFiles(const RunnerConfig& config);

  // Returns whether `file` is the submitted file.
  static bool is_main_file(std::string_view file) { return file.ends_with(kSourceName); }

  // Returns whether `file` is the submitted file, a header in one of its include directories, or a header of a lab.
  [[nodiscard]] bool is_user_file(std::string_view file) const { return find_display_path(file).has_value(); }

  // Returns `location` with the name by which the user knows its file. If it is in a header, sends the line's text to
  // the judge, which must not open a path that the runner names. A location outside the user's files maps to the main
  // file.
  Location publish_location(const Location& location);

  // Applies publish_location to each location of `finding`.
  void publish_locations(Finding& finding);

  // Returns the name by which the user knows `recorded_file`, or nullopt unless is_user_file accepts it.
  [[nodiscard]] std::optional<std::string> find_display_path(std::string_view recorded_file) const;

  static std::string read_text(std::string_view recorded_file);

 private:
  std::map<std::string, std::string> display_paths_;
  std::string directory_prefix_ = std::filesystem::current_path() / "";
  std::set<Location> published_locations_;
};

}  // namespace checker
