// Joins the submitters of an export with the roster and the deadline. Nothing here affects how a file is judged.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "course/class_export.h"
#include "course/gradescope_metadata.h"
#include "course/roster.h"
#include "course/student_grade.h"

namespace course {

struct Submitter {
  Student student;
  std::vector<SubmissionTime> upload_times;
};

struct ClassList {
  // The submitters in their given order, without results, and then each enrolled student who has no submission.
  std::vector<StudentResults> students;
  std::vector<std::string> warnings;
};

// Matches `submitters` with the entries of `roster`, which is empty if there is none, and determines their lateness.
// Throws UsageError if a key of the course file's extensions or submission times matches several students.
ClassList make_class_list(const Course& course, std::span<const Submitter> submitters, const Roster& roster);

// Returns the lateness of `submission`, which equals that of each of its submitters in make_class_list.
Lateness compute_group_lateness(const Course& course, const GradescopeSubmission& submission);

void sort_by_display_name(std::vector<StudentResults>& students);

}  // namespace course
