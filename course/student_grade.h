// Combines one student's results and lateness into a grade.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/deadline.h"
#include "course/identity.h"
#include "course/result.h"

namespace course {

struct StudentResults {
  std::string name;             // As in the export, or as in the roster if `has_submission` is false.
  std::string id;               // From the same source as `name`. It is empty if that states none.
  std::vector<Result> results;  // In the order of Course::exercises.
  Lateness lateness;
  Identity identity;                    // All that the export and the roster state.
  std::string roster_name;              // Empty unless a roster states the name.
  std::string grade_modification_time;  // See RosterEntry.
  bool has_submission = true;
  bool is_enrolled = true;  // False if there is a roster, and the student matches none of its entries.

  [[nodiscard]] const std::string& get_display_name() const { return roster_name.empty() ? name : roster_name; }
  [[nodiscard]] std::string get_display_id() const { return id.empty() ? identity.get_display_id() : id; }
};

// The result and the score of one student for one exercise.
struct ExerciseGrade {
  const Exercise& exercise;
  const Result& result;
  Score score;

  // Returns the earned points, or nullopt if the score needs review.
  [[nodiscard]] std::optional<double> get_points() const;

  // Formats the result for the gradebook. A file with no findings may still lack a GPU measurement or fail a goal.
  [[nodiscard]] std::string format_summary() const;

  // Formats the rubric items and the findings.
  [[nodiscard]] std::string format_details() const;
};

struct StudentGrade {
  std::vector<ExerciseGrade> exercises;
  double points = 0;               // The points of the decided items, after the late deduction if that is decided.
  bool is_decided = true;          // False if a score or the late deduction needs review.
  std::vector<std::string> notes;  // The reasons for a deduction or a review, for the gradebook.
  std::string late_explanation;    // For the feedback.

  // Returns `points`, or nullopt if the grade needs review.
  [[nodiscard]] std::optional<double> get_total() const { return is_decided ? std::optional(points) : std::nullopt; }
};

// Applies the rubric of `course` to `student`. Both must outlive the returned object.
StudentGrade grade_student(const Course& course, const StudentResults& student);

}  // namespace course
