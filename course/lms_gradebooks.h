// Formats the CSV files that Canvas and Moodle import. Each has a row only for an enrolled student whose total is
// decided: an empty cell could erase a grade in the LMS, or be imported as 0. If `lms_max_points` is set, the totals
// are scaled to it.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "course/student_grade.h"

namespace course {

std::string format_canvas_gradebook(const Course& course, std::span<const StudentResults> students,
                                    std::optional<double> lms_max_points);

// The file is both a grading worksheet and a file for the gradebook's CSV import. It omits a student who has no
// participant number, email address or ID, because Moodle does not match names.
std::string format_moodle_gradebook(const Course& course, std::span<const StudentResults> students,
                                    std::optional<double> lms_max_points);

}  // namespace course
