#pragma once

#include <filesystem>

#include "course/course.h"

namespace course {

// Calls builder::load_problem_directory, and returns the exercise of the problem in `directory`.
Exercise load_private_problem(const std::filesystem::path& directory);

// Returns a course whose only exercise is the problem in `directory`, with the goals of its goals.toml if it has one.
Course load_directory_course(const std::filesystem::path& directory);

}  // namespace course
