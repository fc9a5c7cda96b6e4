// Prints a running program's findings and summary to standard error, and records them for `primlab exec`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "checker/finding.h"
#include "emulator/core/sites.h"

namespace executor {

// Every member function may be called from any thread.
class Reporter {
 public:
  // Returns the process's instance, which is never destroyed.
  static Reporter& get();

  // Returns `line` with a path that is relative to the program's initial directory, if it is inside that directory.
  [[nodiscard]] checker::Location make_location(const emulator::SourceLine& line) const;

  // Returns make_location of the innermost line of `site` in the program's own files.
  [[nodiscard]] checker::Location resolve_location(emulator::Site site) const;

  // Returns the text of the line at `location`, which make_location returned.
  [[nodiscard]] std::string read_line(const checker::Location& location) const;

  // Prints and records `finding`, unless it repeats the kind and locations of an earlier one.
  void add_finding(checker::Finding finding);

  void add_note(const std::string& note);

  // Prints `text` after the program's pending output, in place of the progress line.
  void print(std::string_view text);

  // If standard error is a terminal, shows the progress of a launch of `kernel`.
  void show_progress(std::string_view kernel, std::uint64_t finished_blocks, std::uint64_t block_count);

  // Appends `record` to the record file, if there is one.
  void write_record(const nlohmann::ordered_json& record) const;

  // Prints what was checked and the conclusion. If there is a finding, exits the process with the matching status.
  // `is_complete` is false if the program stops early, possibly in a launch, and the statistics are then not printed.
  void conclude(bool is_complete);

  // Adds `finding` and concludes, which exits the process.
  [[noreturn]] void exit_with_finding(checker::Finding finding);

 private:
  Reporter();

  std::recursive_mutex mutex_;
  std::filesystem::path initial_directory_;
  std::string record_path_;
  std::vector<checker::Finding> findings_;
  bool has_progress_line_ = false;
};

}  // namespace executor
