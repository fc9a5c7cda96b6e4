#include "course/sections.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <regex>

#include "course/answers.h"
#include "course/export_names.h"
#include "course/gradescope_metadata.h"

namespace course {
namespace {

namespace fs = std::filesystem;

bool is_section_name(const std::string& name) {
  static const std::regex kPattern(
      R"((section|sect?|class|cohort|tutorial|recitation|lecture|period|session)([-_ ]?(\d.*|[a-z])|[-_ ].+))",
      std::regex::icase);
  return std::regex_match(name, kPattern);
}

// Returns true if `name` is typical of a version or a part of one student's work, such as "v2", "src" or a lab's name.
bool is_project_part_name(const std::string& name, const Course& course) {
  static const std::regex kPattern(
      "(src|sources?|code|cuda|build|starters?|solutions?|old|new|final|draft|backup|copy|fixed|latest|original|v|ver|"
      R"(version|try|attempt|hw|homework|assignment|lab|part|task|exercise|problem|project)[-_ ]?\d{0,2})",
      std::regex::icase);
  return std::regex_match(name, kPattern) || std::ranges::any_of(course.exercises, [&](const Exercise& exercise) {
           return name == exercise.problem().lab || extract_student_name(name + ".cu", exercise) == "";
         });
}

// Classifies the entries of a directory that contain an answer.
struct DirectorySummary {
  std::size_t student_count = 0;       // Distinct students, including those of `lms_student_count`.
  std::size_t lms_student_count = 0;   // Distinct students in names that a learning management system generated.
  std::size_t other_count = 0;         // Entries whose names identify no student.
  bool has_repeated_exercise = false;  // Whether two students answer the same exercise.

  // Returns whether the students are a majority. This tolerates a few other entries, such as the instructor's solution
  // or a student whose name equals an exercise name, such as Max.
  [[nodiscard]] bool has_student_majority() const { return student_count > 2 * other_count; }
};

DirectorySummary summarize_directory(const fs::path& directory, const Course& course) {
  DirectorySummary summary;
  std::set<std::pair<std::string, std::string>> lms_students;
  std::set<std::string> other_students;
  std::map<std::string, std::set<std::string>> students_by_exercise;
  for (const auto& [path, parsed_name] : list_export_entries(directory, course)) {
    if (fs::is_symlink(path)) continue;
    const Sources sources = read_sources({{path, path.filename()}});
    if (parsed_name && parsed_name->is_from_lms) {
      // Ignores entries without source files, because a data file such as run_1_100_times.csv also matches the Canvas
      // pattern.
      if (!sources.files.empty()) lms_students.insert({parsed_name->student_name, parsed_name->student_id});
      continue;
    }
    for (const Exercise& exercise : course.exercises) {
      if (select_answer(sources, exercise, course).answers.empty()) continue;
      if (!parsed_name || is_project_part_name(parsed_name->student_name, course)) {
        ++summary.other_count;
        break;
      }
      other_students.insert(parsed_name->student_name);
      students_by_exercise[exercise.name].insert(parsed_name->student_name);
      if (students_by_exercise[exercise.name].size() > 1) summary.has_repeated_exercise = true;
    }
  }
  summary.lms_student_count = lms_students.size();
  summary.student_count = lms_students.size() + other_students.size();
  return summary;
}

enum class DirectoryKind : std::uint8_t {
  kSection,
  kProbableSection,  // A section, unless a sibling directory is classified as a student's.
  kPossibleSection,  // Either a section with one student, or a student with one subdirectory.
  kStudent,
  kNoAnswers,
};

DirectoryKind classify_directory(const fs::path& directory, const Course& course) {
  using enum DirectoryKind;
  if (std::error_code error; fs::exists(directory / kGradescopeExportMetadataName, error)) return kSection;
  const DirectorySummary summary = summarize_directory(directory, course);
  if (summary.student_count > 0 && is_section_name(directory.filename())) return kSection;
  if (summary.has_student_majority()) {
    if (summary.lms_student_count > 1) return kSection;
    if (summary.lms_student_count == 1 || summary.has_repeated_exercise) return kProbableSection;
  }
  const std::size_t entry_count = summary.student_count + summary.other_count;
  if (entry_count == 0) return kNoAnswers;
  if (!summary.has_student_majority() && entry_count > 1) return kStudent;
  if (!find_sections(directory, course).empty()) return kProbableSection;
  return summary.has_student_majority() ? kPossibleSection : kStudent;
}

}  // namespace

std::set<fs::path> find_sections(const fs::path& directory, const Course& course) {
  using enum DirectoryKind;
  if (fs::exists(directory / kGradescopeExportMetadataName)) return {};
  std::map<DirectoryKind, std::set<fs::path>> paths_by_kind;
  for (const auto& [path, parsed_name] : list_export_entries(directory, course)) {
    if (!parsed_name) continue;
    const bool is_student = parsed_name->is_from_lms || !fs::is_directory(path);
    paths_by_kind[is_student ? kStudent : classify_directory(path, course)].insert(path);
  }

  std::set<fs::path>& sections = paths_by_kind[kSection];
  if (paths_by_kind[kStudent].empty() &&
      sections.size() + paths_by_kind[kProbableSection].size() >= paths_by_kind[kPossibleSection].size()) {
    sections.merge(paths_by_kind[kProbableSection]);
    sections.merge(paths_by_kind[kPossibleSection]);
  }
  return sections;
}

}  // namespace course
