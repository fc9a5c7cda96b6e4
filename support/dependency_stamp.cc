#include "support/dependency_stamp.h"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "support/cache.h"
#include "support/output_file.h"
#include "support/read_file.h"

namespace support {
namespace {

namespace fs = std::filesystem;

// Returns a word that changes with the contents of the file at `path`, or "" if it is not a regular file. A large file
// is identified by its size and modification time.
std::string compute_fingerprint(const fs::path& path) {
  constexpr std::uintmax_t kMaxHashedBytes = 1 << 20;
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) return "";
  if (size <= kMaxHashedBytes) return compute_digest(read_file(path));
  return fmt::format("{}@{}", size, fs::last_write_time(path).time_since_epoch().count());
}

}  // namespace

std::vector<std::string> parse_dependency_file(std::string_view text) {
  std::vector<std::string> paths(1);
  for (std::size_t index = text.find(':') + 1; index < text.size() && text[index] != '\n'; ++index) {
    const std::string_view pair = text.substr(index, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      paths.back() += text[++index];
    } else if (pair == "\\\n" || text[index] == ' ' || text[index] == '\t') {
      if (pair == "\\\n") ++index;
      if (!paths.back().empty()) paths.emplace_back();
    } else {
      paths.back() += text[index];
    }
  }
  if (paths.back().empty()) paths.pop_back();
  return paths;
}

void write_stamp(const fs::path& stamp_path, const std::vector<std::string>& input_paths,
                 fs::file_time_type start_time) {
  std::string text;
  for (const std::string& path : std::set(std::from_range, input_paths)) {
    const std::string fingerprint = compute_fingerprint(path);
    if (fingerprint.empty()) continue;
    const fs::file_time_type write_time = fs::last_write_time(path);
    const bool is_modified = write_time >= start_time && write_time <= fs::file_time_type::clock::now();
    text += fmt::format("{} {}\n", is_modified ? "modified" : fingerprint, path);
  }
  OutputFile(stamp_path).write(text);
}

bool is_stamp_current(const fs::path& stamp_path) {
  std::ifstream stamp(stamp_path);
  std::size_t input_count = 0;
  for (std::string fingerprint, path; std::getline(stamp, fingerprint, ' ') && std::getline(stamp, path);
       ++input_count) {
    if (compute_fingerprint(path) != fingerprint) return false;
  }
  return input_count > 0;
}

}  // namespace support
