#include "support/cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <vector>

#include "support/environment.h"
#include "support/errors.h"

namespace support {

namespace fs = std::filesystem;

fs::path ensure_cache_directory() {
  fs::path directory = read_variable("PRIMLAB_CACHE");
  if (directory.empty()) {
    const fs::path cache_home = read_variable("XDG_CACHE_HOME");
    directory = (cache_home.empty() ? fs::path("/") / read_variable("HOME") / ".cache" : cache_home) / "primlab";
  }
  std::error_code error;
  fs::create_directories(directory, error);
  if (error || access(directory.c_str(), W_OK) != 0) {
    throw EnvironmentError(
        fmt::format("cannot write to {:?}; set PRIMLAB_CACHE to another directory", directory.string()));
  }
  return fs::canonical(directory);
}

std::string compute_digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

DirectoryLock::DirectoryLock(const fs::path& directory) {
  // The previous holder may have removed the directory, which then has no links.
  for (struct stat status = {}; status.st_nlink == 0;) {
    if (descriptor_ >= 0) close(descriptor_);
    fs::create_directories(directory);
    descriptor_ = open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "cannot open " + directory.string());
    flock(descriptor_, LOCK_EX);
    fstat(descriptor_, &status);
  }
}

DirectoryLock::~DirectoryLock() {
  flock(descriptor_, LOCK_UN);
  close(descriptor_);
}

CacheEntry::CacheEntry(std::string_view category, std::string_view key, std::size_t max_entry_count)
    : path_(ensure_cache_directory() / category / compute_digest(key)), lock_(path_) {
  fs::permissions(path_, fs::perms::owner_all);
  fs::last_write_time(path_, fs::file_time_type::clock::now());
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  std::error_code ignored;  // Another process may remove an entry first.
  for (const fs::directory_entry& entry : fs::directory_iterator(path_.parent_path())) {
    if (entry.path() != path_) entries.emplace_back(entry.last_write_time(ignored), entry.path());
  }
  std::ranges::sort(entries, std::greater());
  for (std::size_t index = max_entry_count - 1; index < entries.size(); ++index) {
    fs::remove_all(entries[index].second, ignored);
  }
}

}  // namespace support
