// Records the inputs of a build step, so that the step can be skipped while they are unchanged.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace support {

// Returns the prerequisites of the first rule in `text`, a dependency file in make's syntax.
std::vector<std::string> parse_dependency_file(std::string_view text);

// Writes a stamp of the files `input_paths` to `stamp_path`, ignoring those that no longer exist. If one was modified
// at or after `start_time`, the step may have read an older version, so the stamp is never current.
void write_stamp(const std::filesystem::path& stamp_path, const std::vector<std::string>& input_paths,
                 std::filesystem::file_time_type start_time);

// Returns whether `stamp_path` exists and each file that it lists is unchanged.
bool is_stamp_current(const std::filesystem::path& stamp_path);

}  // namespace support
