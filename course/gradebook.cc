#include "course/gradebook.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pugixml.hpp>

#include <sstream>

#include "checker/outcome_format.h"
#include "course/csv_writer.h"

namespace course {
namespace {

std::string format_score(double points, double max_points, bool is_decided) {
  return fmt::format("{} of {} points{}", format_points(points), format_points(max_points),
                     is_decided ? "" : " so far");
}

std::string format_total(const Course& course, const StudentGrade& grade) {
  return format_score(grade.points, course.get_max_points(), grade.is_decided) +
         (grade.late_explanation.empty() ? "" : '\n' + grade.late_explanation);
}

std::string format_csv_number(std::optional<double> number) { return number ? format_points(*number) : ""; }

// Replaces the characters that XML cannot represent: control characters, invalid UTF-8, U+FFFE and U+FFFF.
std::string sanitize_xml_text(const std::string& text) {
  return boost::replace_all_copy(boost::replace_all_copy(checker::sanitize_text(text), "\xef\xbf\xbe", "?"),
                                 "\xef\xbf\xbf", "?");
}

}  // namespace

std::string format_gradebook_csv(const Course& course, std::span<const StudentResults> students) {
  std::vector<std::string> header{"student", "id", "total", "out_of"};
  for (const Exercise& exercise : course.exercises) header.push_back(exercise.name);
  if (course.deadline) header.insert(header.end(), {"days_late", "late_percent"});
  header.emplace_back("notes");
  std::string text = std::string(reports::kUtf8ByteOrderMark) + format_csv_row(header);
  for (const StudentResults& student : students) {
    const StudentGrade grade = grade_student(course, student);
    std::vector<std::string> cells{format_csv_text(student.get_display_name()),
                                   format_csv_text(student.get_display_id()), format_csv_number(grade.get_total()),
                                   format_points(course.get_max_points())};
    for (const ExerciseGrade& exercise_grade : grade.exercises) {
      cells.push_back(format_csv_number(exercise_grade.get_points()));
    }
    if (course.deadline) {
      cells.push_back(format_csv_number(student.lateness.day_count));
      cells.push_back(format_csv_number(student.lateness.deduction_percent));
    }
    cells.push_back(format_csv_text(fmt::to_string(fmt::join(grade.notes, "; "))));
    text += format_csv_row(cells);
  }
  return text;
}

std::string format_junit_xml(const Course& course, std::span<const StudentResults> students) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  suites.append_attribute("name") = sanitize_xml_text(course.title);
  for (const StudentResults& student : students) {
    const std::string suite_name =
        sanitize_xml_text(student.id.empty() ? student.name : student.name + ' ' + student.id);
    pugi::xml_node suite = suites.append_child("testsuite");
    suite.append_attribute("name") = suite_name;
    std::size_t failure_count = 0;
    std::size_t skipped_count = 0;
    const StudentGrade student_grade = grade_student(course, student);
    for (const ExerciseGrade& grade : student_grade.exercises) {
      pugi::xml_node test = suite.append_child("testcase");
      test.append_attribute("classname") = suite_name;
      test.append_attribute("name") = grade.exercise.name;
      if (grade.score.is_full_credit()) continue;
      ++(grade.score.is_decided() ? failure_count : skipped_count);
      pugi::xml_node detail = test.append_child(grade.score.is_decided() ? "failure" : "skipped");
      detail.append_attribute("message") = sanitize_xml_text(grade.format_summary());
      detail.text() = sanitize_xml_text(grade.format_details());
    }
    suite.append_attribute("tests") = course.exercises.size();
    suite.append_attribute("failures") = failure_count;
    suite.append_attribute("errors") = 0;
    suite.append_attribute("skipped") = skipped_count;
  }
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

std::optional<GradebookIndex> parse_junit_xml(const std::string& xml) {
  pugi::xml_document document;
  if (!document.load_string(xml.c_str())) return std::nullopt;
  const pugi::xml_node suites = document.child("testsuites");
  GradebookIndex index{.title = suites.attribute("name").value()};
  for (const pugi::xml_node suite : suites.children("testsuite")) {
    index.student_names.insert(suite.attribute("name").value());
    for (const pugi::xml_node test : suite.children("testcase")) {
      index.exercise_names.insert(test.attribute("name").value());
    }
  }
  return index.exercise_names.empty() ? std::nullopt : std::optional(index);
}

std::string format_feedback(const Course& course, const StudentResults& student) {
  const StudentGrade student_grade = grade_student(course, student);
  std::string text =
      fmt::format("{}\n{}: {}\n", course.title, student.get_display_name(), format_total(course, student_grade));
  for (const ExerciseGrade& grade : student_grade.exercises) {
    text += fmt::format(
        "\n== {}: {}\n\n{}", grade.exercise.name,
        format_score(grade.score.sum_earned_points(), grade.exercise.get_max_points(), grade.score.is_decided()),
        grade.format_details());
  }
  return checker::sanitize_text(text);
}

// Sets the output format to "text", because Gradescope otherwise renders output as HTML. A test's score is optional if
// the top-level score is set.
reports::Json make_gradescope_results(const Course& course, const StudentResults& student) {
  const StudentGrade student_grade = grade_student(course, student);
  reports::Json tests = reports::Json::array();
  for (const ExerciseGrade& grade : student_grade.exercises) {
    reports::Json& test = tests.emplace_back(reports::Json{{"name", grade.exercise.name},
                                                           {"name_format", "text"},
                                                           {"output", grade.format_details()},
                                                           {"output_format", "text"}});
    if (!grade.score.is_decided()) continue;
    test.update({{"score", grade.score.sum_earned_points()},
                 {"max_score", grade.exercise.get_max_points()},
                 {"status", grade.score.is_full_credit() ? "passed" : "failed"}});
  }
  return {{"score", student_grade.points},
          {"output", course.title + ": " + format_total(course, student_grade)},
          {"output_format", "text"},
          {"test_output_format", "text"},
          {"tests", tests}};
}

}  // namespace course
