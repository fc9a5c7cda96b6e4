// Checks the private problems of a course before students receive them or are graded by them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "course/course.h"

namespace course {

// Returns a digest of the compiled problem of `exercise`, its headers and its input files, or "" if it is built in.
std::string compute_problem_digest(const Exercise& exercise);

// Throws UsageError if the starter or a header of a private problem of `course` needs a header that students would not
// receive.
void require_distributed_headers(const Course& course);

// Judges the solution.cu of each private problem of `course` that has one on the emulator, with the course's inputs.
// Throws UsageError with the findings if one fails, and prints a warning if one misses a goal or cannot be emulated.
// A solution that has passed is recorded in `cache_directory`, and is judged again only if it or its problem changes.
void require_passing_solutions(const Course& course, const std::optional<std::filesystem::path>& cache_directory = {});

}  // namespace course
