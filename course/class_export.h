// Groups the entries of a class export by student.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "course/course.h"
#include "course/identity.h"
#include "course/sources.h"
#include "support/temporary_directory.h"

namespace course {

struct Student {
  std::string name;  // The name in `identity`, after the section if that is needed to tell students apart.
  Identity identity;
  std::vector<Upload> uploads;
};

struct ClassExport {
  std::vector<Student> students;           // Sorted by name, ignoring any section prefix.
  std::vector<std::string> skipped_paths;  // Symbolic links, and files whose names identify no student.
};

// The export at a user-specified path, which is a directory or an archive of one. The paths of the uploads are valid
// for the lifetime of this object.
class OpenedExport {
 public:
  // Prints a warning for each skipped path. Throws UsageError if `path` is unreadable or contains no submission.
  OpenedExport(const std::filesystem::path& path, const Course& course);

  [[nodiscard]] const std::vector<Student>& students() const { return students_; }

 private:
  support::TemporaryDirectory extraction_directory_;
  std::vector<Student> students_;
};

// Reads the export in `export_directory`, including its sections. Students of different sections who have the same name
// and no ID are kept apart as SECTION/NAME. Throws UsageError if Gradescope's metadata file is invalid.
ClassExport read_class_export(const std::filesystem::path& export_directory, const Course& course);

}  // namespace course
