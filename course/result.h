// The result of judging one file for an exercise, and its conversion to points.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checker/outcome.h"
#include "course/course.h"
#include "reports/counter.h"

namespace course {

// The measurements of one file. Points are not stored, so that a cached result stays valid when the rubric changes.
struct Result {
  enum Status : std::uint8_t {
    kPassed,
    kFailed,
    kRejected,  // The file is empty, does not compile, or violates a rule of the course.
    kMissing,
    kNeedsReview,
  };
  Status status = kNeedsReview;
  std::string summary;  // The text of the gradebook's notes column, such as the finding kinds.
  std::string feedback;
  std::size_t max_correct_size = 0;
  bool has_only_correct_outputs = false;             // If so, only the checker's budget has limited `max_correct_size`.
  std::map<reports::Counter, std::uint64_t> counts;  // Empty unless the emulator ran the file.
  double ceiling_fraction = -1;                      // Negative unless the file passed on a GPU.
  std::uint64_t parallelism = 0;                     // 0 unless it was measured. Its size may exceed that of `counts`.
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, status, summary, feedback, max_correct_size, has_only_correct_outputs,
                                   counts, ceiling_fraction, parallelism)

// Converts the checker's `outcome` to a result whose feedback text is `feedback`.
Result make_result(const checker::Outcome& outcome, std::string feedback);

// Returns whether the measured parallelism of `result` is less than passing `exercise` requires.
bool is_too_serial(const Exercise& exercise, const Result& result);

// Returns a `missed-goal` finding for each goal of `exercise` that `result` misses although it has no findings. The
// minimum parallelism counts as a goal.
std::vector<checker::Finding> list_missed_goals(const Exercise& exercise, const Result& result);

struct RubricItem {
  std::string description;
  double points = 0;
  std::optional<bool> is_earned;  // Nullopt if the item needs an instructor's review.
};

struct Score {
  std::vector<RubricItem> items;

  // Returns the sum of the points of the earned items.
  [[nodiscard]] double sum_earned_points() const;

  // Returns true if no item needs review.
  [[nodiscard]] bool is_decided() const;

  // Returns true if every item is earned.
  [[nodiscard]] bool is_full_credit() const;

  // Returns true if some item is decided and not earned.
  [[nodiscard]] bool has_deduction() const;

  // Formats one line for each item.
  [[nodiscard]] std::string to_text() const;
};

// Applies the rubric of `exercise` to `result`.
Score compute_score(const Exercise& exercise, const Result& result);

// Formats `points` with at most three decimal places.
std::string format_points(double points);

}  // namespace course
