// Whole-file input and output. On failure, each function throws std::system_error with the path and the cause.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "support/read_file.h"

namespace course {

using support::read_file;

// Atomically replaces the file at `path` with `text`, creating its parent directories if necessary.
void write_file(const std::filesystem::path& path, std::string_view text);

// Writes `text` to `path` and returns true. If `path` already exists, returns false and leaves it unchanged.
bool write_new_file(const std::filesystem::path& path, std::string_view text);

// Throws UsageError unless `output_directory`, the value of --out, is empty or does not exist.
void require_empty_directory(const std::filesystem::path& output_directory);

// Recursively copies `source` to `destination`, following symbolic links. The copies are writable by their owner.
void copy_tree(const std::filesystem::path& source, const std::filesystem::path& destination);

// Returns a file name for a student's `name` and `id` that is valid on Linux, macOS and Windows, and adds it to
// `used_names`. It differs from the earlier names even on a case-insensitive file system.
std::string make_unique_name(const std::string& name, const std::string& id, std::set<std::string>& used_names);

// Returns the SHA-256 digest of `bytes` in hexadecimal.
std::string compute_sha256(std::string_view bytes);

}  // namespace course
