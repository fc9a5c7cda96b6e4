#pragma once

#include <filesystem>

#include "course/course.h"

namespace course {

// Writes student/ and autograder.zip for `course` into `output_directory`. Both contain primlab-handout, a build of the
// program without the solutions. Throws UsageError if `output_directory` is not empty, if a private problem fails its
// review, or if the running program is not part of a bundle, which provides primlab-handout.
void write_handout(const Course& course, const std::filesystem::path& output_directory);

}  // namespace course
