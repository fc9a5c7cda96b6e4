// Formats grades as CSV, JUnit XML, plain-text feedback and Gradescope JSON.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>

#include "course/student_grade.h"

namespace course {

// Identifies the course and the class of a gradebook.
struct GradebookIndex {
  std::string title;
  std::set<std::string> exercise_names;
  std::set<std::string> student_names;
};

// Extracts the index from the text of a junit.xml file. Returns nullopt if `xml` is not such a report.
std::optional<GradebookIndex> parse_junit_xml(const std::string& xml);

// Formats one row for each of `students`. A score that needs review is left empty, and so is that student's total.
// If `course` has a due date, there are two more columns, and the total is after the late deduction.
std::string format_gradebook_csv(const Course& course, std::span<const StudentResults> students);

// Formats one test suite for each of `students`, with one test case for each exercise of `course`.
std::string format_junit_xml(const Course& course, std::span<const StudentResults> students);

// Formats the rubric items and the findings of `student` for each exercise of `course`.
std::string format_feedback(const Course& course, const StudentResults& student);

// Returns the feedback of `student` in the format of Gradescope's results.json.
reports::Json make_gradescope_results(const Course& course, const StudentResults& student);

}  // namespace course
