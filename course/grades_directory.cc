#include "course/grades_directory.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <set>
#include <utility>

#include "course/files.h"
#include "course/lms_gradebooks.h"
#include "course/overview.h"
#include "support/errors.h"

namespace course {
namespace {

namespace fs = std::filesystem;

// Renames `path`, whose contents are `text`, to STEM.`tag`-DIGEST.EXTENSION, and returns the new path.
fs::path back_up_file(const fs::path& path, const std::string& text, std::string_view tag) {
  fs::path backup_path = path;
  backup_path.replace_extension(fmt::format(".{}-{:.8}{}", tag, compute_sha256(text), path.extension().string()));
  fs::rename(path, backup_path);
  return backup_path;
}

}  // namespace

GradesDirectory::GradesDirectory(fs::path root) : root_(std::move(root)) {
  if (fs::exists(root_) && !fs::exists(work_directory()) && !(fs::is_directory(root_) && fs::is_empty(root_))) {
    throw support::UsageError(
        fmt::format("--out {:?} contains other files; choose a new or empty directory", root_.string()));
  }
  if (fs::create_directories(root_)) fs::permissions(root_, fs::perms::owner_all);
  fs::create_directories(work_directory());
}

std::optional<GradebookIndex> GradesDirectory::read_index() const {
  return fs::exists(root_ / "junit.xml") ? parse_junit_xml(read_file(root_ / "junit.xml")) : std::nullopt;
}

void GradesDirectory::require_same_course(const Course& course) const {
  const std::optional<GradebookIndex> old_index = read_index();
  if (!old_index) return;
  const StudentResults ungraded_student{.results = std::vector<Result>(course.exercises.size())};
  const GradebookIndex new_index = parse_junit_xml(format_junit_xml(course, {&ungraded_student, 1})).value();
  if (old_index->title == new_index.title && old_index->exercise_names == new_index.exercise_names) return;
  throw support::UsageError(
      fmt::format("--out {:?} contains the grades of another course, {:?} ({}); choose a new or empty directory",
                  root_.string(), old_index->title, fmt::join(old_index->exercise_names, ", ")));
}

void GradesDirectory::replace_file(const fs::path& relative_path, const std::string& text) const {
  const fs::path path = root_ / relative_path;
  // An empty marker file records the digest of each text that primlab has written.
  const auto get_marker_path = [&](const std::string& contents) {
    return work_directory() / "written" / compute_sha256(contents);
  };
  if (fs::exists(path)) {
    const std::string old_text = read_file(path);
    if (old_text == text) return;
    if (!fs::exists(get_marker_path(old_text))) {
      const fs::path backup_path = back_up_file(path, old_text, "edited");
      std::cerr << fmt::format("primlab: {} has been edited, and was renamed to {:?}\n",
                               relative_path.filename().string(), backup_path.string());
    }
  }
  write_file(get_marker_path(text), "");
  write_file(path, text);
}

void GradesDirectory::write_grades(const Course& course, std::span<const StudentResults> students,
                                   const LmsMaxPoints& lms_max_points, std::span<const std::string> warnings) const {
  const std::string xml = format_junit_xml(course, students);
  const std::optional<GradebookIndex> old_index = read_index();
  const bool keeps_every_student =
      old_index && std::ranges::includes(parse_junit_xml(xml).value().student_names, old_index->student_names);
  if (fs::exists(gradebook_path()) && !keeps_every_student) {
    const fs::path backup_path = back_up_file(gradebook_path(), read_file(gradebook_path()), "previous");
    std::cerr << fmt::format("primlab: the previous gradebook may list other students, and was renamed to {:?}\n",
                             backup_path.string());
  }

  std::set<std::string> used_names;
  std::vector<std::string> directory_names;
  directory_names.reserve(students.size());
  for (const StudentResults& student : students) {
    directory_names.push_back(student.has_submission ? make_unique_name(student.name, student.id, used_names) : "");
    if (!student.has_submission) continue;
    const fs::path student_directory = fs::path("students") / directory_names.back();
    replace_file(student_directory / "feedback.txt", format_feedback(course, student));
    replace_file(student_directory / "results.json", make_gradescope_results(course, student).dump(2) + '\n');
  }
  replace_file("junit.xml", xml);
  replace_file(gradebook_path().filename(), format_gradebook_csv(course, students));
  replace_file("canvas.csv", format_canvas_gradebook(course, students, lms_max_points.canvas));
  replace_file("moodle.csv", format_moodle_gradebook(course, students, lms_max_points.moodle));
  replace_file(overview_path().filename(), render_overview(course, students, directory_names, warnings));
}

}  // namespace course
