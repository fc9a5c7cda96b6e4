// The per-user directory that holds generated toolkits, built programs and built problems.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace support {

// Returns $PRIMLAB_CACHE, or else primlab/ in $XDG_CACHE_HOME or ~/.cache, and creates it. Throws EnvironmentError if
// it is not writable.
std::filesystem::path ensure_cache_directory();

// Returns a 64-bit hash of `bytes` as 16 hexadecimal digits.
std::string compute_digest(std::string_view bytes);

// Holds an exclusive advisory lock on a directory. The constructor creates the directory and waits for the lock.
class DirectoryLock {
 public:
  explicit DirectoryLock(const std::filesystem::path& directory);
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;
  ~DirectoryLock();

 private:
  int descriptor_ = -1;
};

// A private directory in the cache, which is locked for this object's lifetime.
class CacheEntry {
 public:
  // Opens the entry for `key` in the cache's subdirectory `category`, and creates it if necessary. Removes all but the
  // `max_entry_count` most recently opened entries of `category`.
  CacheEntry(std::string_view category, std::string_view key, std::size_t max_entry_count);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  DirectoryLock lock_;
};

}  // namespace support
