// Parses the instructor's TOML file, whose format docs/teaching.md and docs/class.md specify.
#pragma once

#include <filesystem>
#include <vector>

#include "course/course.h"

namespace course {

inline constexpr int kCourseFormatVersion = 1;

// Reads the course file at `path`, and loads its private problems into this process.
// Throws UsageError, with the file name, the line number and the cause, if the file is invalid.
Course read_course_file(const std::filesystem::path& path);

// Like read_course_file, but creates a missing seed_file, and throws UsageError if the file at `path` has no seed.
Course read_seeded_course_file(const std::filesystem::path& path);

// Reads the goals.toml of a built-in exercise from `path`. Throws UsageError if the file is invalid.
std::vector<Goal> read_goals_file(const std::filesystem::path& path);

}  // namespace course
