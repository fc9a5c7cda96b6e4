#include "course/files.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>

#include "checker/finding.h"
#include "support/errors.h"
#include "support/output_file.h"

namespace course {

namespace fs = std::filesystem;

void write_file(const fs::path& path, std::string_view text) {
  fs::create_directories(fs::absolute(path).parent_path());
  support::OutputFile(path).write(text);
}

bool write_new_file(const fs::path& path, std::string_view text) {
  if (fs::exists(fs::symlink_status(path))) return false;
  write_file(path, text);
  return true;
}

void require_empty_directory(const fs::path& output_directory) {
  if (fs::exists(output_directory) && !fs::is_empty(output_directory)) {
    throw support::UsageError(
        fmt::format("--out {:?} contains other files; choose a new or empty directory", output_directory.string()));
  }
}

void copy_tree(const fs::path& source, const fs::path& destination) {
  if (fs::is_directory(source)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(source)) {
      copy_tree(entry, destination / entry.path().filename());
    }
    return;
  }
  fs::create_directories(destination.parent_path());
  fs::copy_file(source, destination);
  fs::permissions(destination, fs::perms::owner_write, fs::perm_options::add);
}

std::string make_unique_name(const std::string& name, const std::string& id, std::set<std::string>& used_names) {
  constexpr std::size_t kMaxNameBytes = 100;
  std::string text =
      checker::sanitize_text(name.substr(0, kMaxNameBytes) + (id.empty() ? "" : '_' + id.substr(0, kMaxNameBytes)));
  std::ranges::replace_if(
      text, [](char character) { return std::string_view("/\\:*?\"<>|\n\t").contains(character); }, '_');
  if (text.empty() || text.front() == '.' || text.front() == '-') text.insert(0, "_");
  while (!used_names.insert(boost::to_lower_copy(text)).second) text += '_';
  return text;
}

std::string compute_sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), hash.data());
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

}  // namespace course
