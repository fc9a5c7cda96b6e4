#include "course/overview.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include "course/files.h"
#include "support/finding_kind.h"
#include "support/html_page.h"
#include "support/resources.h"

namespace course {
namespace {

reports::Json to_nullable_json(std::optional<double> number) { return number ? reports::Json(*number) : nullptr; }

// Returns the causes of the deductions in `grade`: its finding kinds, or another summary such as "missing".
std::vector<std::string> list_deduction_causes(const ExerciseGrade& grade) {
  if (!grade.score.has_deduction() || !grade.score.is_decided()) return {};
  const std::string summary = grade.format_summary();
  std::vector<std::string> words;
  boost::split(words, summary, boost::is_space());
  return support::kFindingKinds.parse_name(words.front()) ? words : std::vector{summary};
}

// Returns the measurements by which a file without findings is ranked.
reports::Json make_metrics_json(const Result& result) {
  reports::Json metrics = reports::Json::object();
  if (result.status != Result::kPassed) return metrics;
  if (result.ceiling_fraction >= 0) metrics["ceiling_fraction"] = result.ceiling_fraction;
  for (const auto& [counter, count] : result.counts) metrics[reports::kCounters.get_name(counter)] = count;
  return metrics;
}

reports::Json make_student_json(const Course& course, const StudentResults& student,
                                const std::string& directory_name) {
  const StudentGrade grade = grade_student(course, student);
  reports::Json answers = reports::Json::array();
  for (const ExerciseGrade& exercise_grade : grade.exercises) {
    answers.push_back({{"points", to_nullable_json(exercise_grade.get_points())},
                       {"causes", list_deduction_causes(exercise_grade)},
                       {"metrics", make_metrics_json(exercise_grade.result)}});
  }
  return {{"name", student.get_display_name()},
          {"id", student.get_display_id()},
          {"directory", directory_name},
          {"has_submission", student.has_submission},
          {"is_late", student.lateness.is_late},
          {"late_explanation", grade.late_explanation},
          {"total", to_nullable_json(grade.get_total())},
          {"notes", grade.notes},
          {"answers", answers}};
}

}  // namespace

std::string render_overview(const Course& course, std::span<const StudentResults> students,
                            std::span<const std::string> directory_names, std::span<const std::string> warnings) {
  reports::Json data{{"title", course.title},
                     {"max_points", course.get_max_points()},
                     {"deadline", course.deadline ? course.deadline->to_text() : ""},
                     {"warnings", warnings},
                     {"students", reports::Json::array()}};
  for (const Exercise& exercise : course.exercises) {
    data["exercises"].push_back({{"name", exercise.short_name()}, {"max_points", exercise.get_max_points()}});
  }
  for (std::size_t index = 0; index < students.size(); ++index) {
    data["students"].push_back(make_student_json(course, students[index], directory_names[index]));
  }
  const auto read_asset = [](const char* path) { return read_file(support::get_resource_root() / path); };
  return fmt::format(
      fmt::runtime(read_asset("course/overview/template.html")),
      fmt::arg("style", read_asset("reports/page/style.css") + read_asset("course/overview/style.css")),
      fmt::arg("data", support::escape_json_for_script(reports::to_json_line(data))),
      fmt::arg("script", read_asset("reports/page/scripts/dom.js") + read_asset("reports/page/scripts/format.js") +
                             read_asset("course/overview/overview.js")));
}

}  // namespace course
