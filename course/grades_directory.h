#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "course/gradebook.h"
#include "course/roster.h"

namespace course {

// The output directory of `primlab grade`: the gradebooks, the overview, junit.xml, and a feedback directory for each
// student who has submitted something.
class GradesDirectory {
 public:
  // Throws UsageError unless `root` does not exist, is empty, or is the output of an earlier run. If `root` does not
  // exist, creates it with access for its owner only.
  explicit GradesDirectory(std::filesystem::path root);

  [[nodiscard]] std::filesystem::path work_directory() const { return root_ / ".work"; }
  [[nodiscard]] std::filesystem::path gradebook_path() const { return root_ / "gradebook.csv"; }
  [[nodiscard]] std::filesystem::path overview_path() const { return root_ / "overview.html"; }

  // Throws UsageError if the directory contains the grades of a course whose title or exercises differ from `course`.
  void require_same_course(const Course& course) const;

  // Writes all output files for `students`. An existing file is first renamed to a backup if the user has modified it,
  // or if it is a gradebook that lists a student who is not in `students`. The overview shows `warnings`.
  void write_grades(const Course& course, std::span<const StudentResults> students,
                    const LmsMaxPoints& lms_max_points = {}, std::span<const std::string> warnings = {}) const;

 private:
  [[nodiscard]] std::optional<GradebookIndex> read_index() const;
  void replace_file(const std::filesystem::path& relative_path, const std::string& text) const;

  std::filesystem::path root_;
};

}  // namespace course
