// Writes a class's answers for a source code similarity detector, such as JPlag or MOSS.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

#include "course/class_export.h"

namespace course {

inline constexpr const char* kExportedSubmissionsName = "submissions";
inline constexpr const char* kExportedBaseCodeName = "base";

// Writes the starters of `course` to `output_directory`/base, and each submission of `students` to a flat directory in
// `output_directory`/submissions. The files are UTF-8 and end in .cpp, because JPlag ignores .cu files. A group's
// submission is written once. Returns the number of submissions that contain more than the starters.
// Throws UsageError if `output_directory` is not empty.
std::size_t write_similarity_export(const Course& course, std::span<const Student> students,
                                    const std::filesystem::path& output_directory);

}  // namespace course
