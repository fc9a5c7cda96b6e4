#include "course/student_grade.h"

#include <fmt/format.h>

#include <cmath>

#include "support/finding_kind.h"

namespace course {
namespace {

void apply_lateness(const Lateness& lateness, StudentGrade& grade) {
  grade.late_explanation = lateness.explanation;
  if (lateness.is_late) {
    const int day_count = lateness.day_count.value_or(0);
    grade.notes.push_back(day_count == 0 ? "late"
                                         : fmt::format("late by {} day{}", day_count, day_count > 1 ? "s" : ""));
  }
  if (grade.points == 0) return;
  if (!lateness.deduction_percent) {
    grade.is_decided = false;
    grade.notes.emplace_back("review: late deduction");
    grade.late_explanation += " The instructor will review the late deduction.";
  } else if (*lateness.deduction_percent > 0) {
    grade.late_explanation += fmt::format(" The late policy deducts {:g}% of the {} points earned.",
                                          *lateness.deduction_percent, format_points(grade.points));
    grade.points = std::round(grade.points * (100 - *lateness.deduction_percent) * 10) / 1000;
  }
}

}  // namespace

std::optional<double> ExerciseGrade::get_points() const {
  return score.is_decided() ? std::optional(score.sum_earned_points()) : std::nullopt;
}

std::string ExerciseGrade::format_summary() const {
  if (!score.is_decided()) {
    return "review: " + (result.status == Result::kPassed ? "not fully measured" : result.summary);
  }
  if (result.status != Result::kPassed || score.is_full_credit()) return result.summary;
  return std::string(support::kFindingKinds.get_name(support::FindingKind::kMissedGoal));
}

std::string ExerciseGrade::format_details() const {
  return score.to_text() +
         (score.is_decided() ? "" : "An item marked ? has no score yet; the instructor will review it.\n") + '\n' +
         result.feedback;
}

StudentGrade grade_student(const Course& course, const StudentResults& student) {
  StudentGrade grade;
  if (!student.is_enrolled) grade.notes.emplace_back("not on the roster");
  grade.exercises.reserve(course.exercises.size());
  for (const Exercise& exercise : course.exercises) {
    const Result& result = student.results.at(grade.exercises.size());
    const ExerciseGrade& exercise_grade =
        grade.exercises.emplace_back(exercise, result, compute_score(exercise, result));
    grade.points += exercise_grade.score.sum_earned_points();
    grade.is_decided = grade.is_decided && exercise_grade.score.is_decided();
    if (student.has_submission && !exercise_grade.score.is_full_credit()) {
      grade.notes.push_back(exercise.short_name() + ": " + exercise_grade.format_summary());
    }
  }
  if (!student.has_submission) grade.notes.push_back(grade.exercises.front().format_summary());
  apply_lateness(student.lateness, grade);
  return grade;
}

}  // namespace course
