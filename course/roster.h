// Reads the list of enrolled students: a CSV file that Canvas, Moodle or Gradescope exports, or a plain list.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "course/identity.h"
#include "course/submission_time.h"

namespace course {

struct RosterEntry {
  Identity identity;

  // Only Moodle's grading worksheet has the remaining fields.
  std::optional<SubmissionTime> submission_time;  // Nullopt if it lists no submission.
  std::vector<SubmissionTime> extensions;
  std::string grade_modification_time;  // Moodle compares it with the stored grade's when it imports a worksheet.
};

// The maximum grade of the assignment in each LMS, if the roster states it.
struct LmsMaxPoints {
  std::optional<double> canvas;
  std::optional<double> moodle;
};

struct Roster {
  std::vector<RosterEntry> entries;  // Without duplicates.
  LmsMaxPoints max_points;
};

// Reads the roster at `path`. `assignment_title` selects a column of a Canvas gradebook.
// Throws UsageError, with the cause, if the file is invalid or lists no student.
Roster read_roster(const std::filesystem::path& path, const std::string& assignment_title);

}  // namespace course
