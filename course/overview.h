// The instructor's overview of a graded class: one self-contained HTML file.
#pragma once

#include <span>
#include <string>

#include "course/student_grade.h"

namespace course {

// Returns the HTML document for `students`. `directory_names[i]` is the subdirectory of students/ that contains the
// feedback of `students[i]`, or is empty if there is none. `warnings` are shown at the top.
std::string render_overview(const Course& course, std::span<const StudentResults> students,
                            std::span<const std::string> directory_names, std::span<const std::string> warnings);

}  // namespace course
