// Keeps the seed of a course secret. Students who know it can compute the graded inputs.
#pragma once

#include <filesystem>
#include <string>

namespace course {

// Writes a random seed to `path`, readable only by its owner, unless that file exists.
void create_seed_file(const std::filesystem::path& path);

// Returns the seed in the file at `path`, or an empty string if it does not exist.
std::string read_seed_file(const std::filesystem::path& path);

// Throws UsageError if `seed`, which is that of `course_file`, is empty. Prints a warning if it is the one that the
// documentation publishes.
void validate_seed(const std::string& seed, const std::filesystem::path& course_file);

}  // namespace course
