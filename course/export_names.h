// Parses the names in a class export, which identify the student, the original file name and the upload order.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "course/course.h"
#include "course/identity.h"
#include "course/sources.h"

namespace course {

struct ParsedName {
  std::string student_name;
  std::string student_id;  // Empty if the name contains none.
  std::string file_name;   // The original file name, or empty for a directory.
  UploadOrder order;
  std::string Identity::* id_field = &Identity::other_lms_id;  // The kind of `student_id`.
  bool is_from_lms = false;  // Whether a learning management system (LMS), such as Canvas, generated the name.
};

struct ExportEntry {
  std::filesystem::path path;
  std::optional<ParsedName> parsed_name;  // Nullopt for a symbolic link, or a name that identifies no student.
};

// Returns the files and subdirectories of `directory` that are not hidden, sorted by path. The exercise names of
// `course` are used to extract the student's name from a file name such as ada_sum.cu.
std::vector<ExportEntry> list_export_entries(const std::filesystem::path& directory, const Course& course);

// Returns "ada" for a `file_name` such as ada_sum.cu, sum_ada.cu or ada_sum_v2.cu, where sum is `exercise`. Returns an
// empty string for sum.cu or sum_v2.cu, and nullopt if `file_name` does not contain the exercise's name.
std::optional<std::string> extract_student_name(const std::string& file_name, const Exercise& exercise);

}  // namespace course
