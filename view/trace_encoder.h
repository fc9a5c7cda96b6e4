// Converts the emulator's launch traces to JSON, which scripts/trace.js decodes. It runs in the emulated program's
// process, because only that process can resolve a site.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace view {

// Each `file` is a path as the compiler recorded it.
struct SourceAccess {
  // Returns the name by which the user knows `file`, or nullopt if `file` belongs to a library.
  std::function<std::optional<std::string>(std::string_view file)> find_display_path;
  std::function<std::string(std::string_view file)> read_text;
};

// Makes the emulator trace the following launches. `write_launch` receives one line of JSON for each traced launch,
// which includes the text of each source file that no earlier launch has referred to.
void start_tracing(SourceAccess sources, std::function<void(const std::string& json)> write_launch);

}  // namespace view
