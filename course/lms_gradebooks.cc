#include "course/lms_gradebooks.h"

#include <utility>
#include <vector>

#include "course/csv_writer.h"

namespace course {
namespace {

// Returns each of `students` whose total can be imported, with that total as a cell.
std::vector<std::pair<const StudentResults*, std::string>> list_importable_totals(
    const Course& course, std::span<const StudentResults> students, std::optional<double> lms_max_points) {
  const double scale = lms_max_points && course.get_max_points() > 0 ? *lms_max_points / course.get_max_points() : 1;
  std::vector<std::pair<const StudentResults*, std::string>> totals;
  for (const StudentResults& student : students) {
    const std::optional<double> total = grade_student(course, student).get_total();
    if (total && student.is_enrolled) totals.emplace_back(&student, format_points(*total * scale));
  }
  return totals;
}

}  // namespace

// Canvas requires these leading columns in this order, and finds the assignment by the title of the last.
std::string format_canvas_gradebook(const Course& course, std::span<const StudentResults> students,
                                    std::optional<double> lms_max_points) {
  std::string text =
      std::string(reports::kUtf8ByteOrderMark) +
      format_csv_row({"Student", "ID", "SIS User ID", "SIS Login ID", "Section", format_csv_text(course.title)}) +
      format_csv_row(
          {"Points Possible", "", "", "", "", format_points(lms_max_points.value_or(course.get_max_points()))});
  for (const auto& [student, total] : list_importable_totals(course, students, lms_max_points)) {
    const Identity& identity = student->identity;
    text += format_csv_row({format_csv_text(student->get_display_name()), format_csv_text(identity.canvas_id),
                            format_csv_text(identity.student_id),
                            format_csv_text(identity.login.empty() ? identity.email : identity.login), "", total});
  }
  return text;
}

// Moodle requires the columns "Identifier", "Grade" and "Last modified (grade)" in a worksheet.
std::string format_moodle_gradebook(const Course& course, std::span<const StudentResults> students,
                                    std::optional<double> lms_max_points) {
  std::string text =
      std::string(reports::kUtf8ByteOrderMark) +
      format_csv_row({"Identifier", "Full name", "Email address", "ID number", "Grade", "Last modified (grade)"});
  for (const auto& [student, total] : list_importable_totals(course, students, lms_max_points)) {
    const Identity& identity = student->identity;
    if (identity.moodle_id.empty() && identity.email.empty() && identity.student_id.empty()) continue;
    text += format_csv_row({format_csv_text(identity.moodle_id.empty() ? "" : "Participant " + identity.moodle_id),
                            format_csv_text(student->get_display_name()), format_csv_text(identity.email),
                            format_csv_text(identity.student_id), total,
                            format_csv_text(student->grade_modification_time)});
  }
  return text;
}

}  // namespace course
