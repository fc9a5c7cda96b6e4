#include "course/result.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "checker/exercise.h"
#include "checker/timing.h"
#include "reports/summary.h"

namespace course {
namespace {

// Returns the fraction of the memory ceiling that `outcome` reached. Returns -1 unless the file passed on a GPU, and 0
// if its timed run failed or has a warning.
double get_ceiling_fraction(const checker::Outcome& outcome) {
  if (!std::ranges::contains(outcome.devices, "gpu")) return -1;
  for (const reports::Summary& row : reports::summarize_rows(outcome.timings)) {
    if (row.key.variant == checker::kSubmittedVariant && row.warning.empty()) return row.ceiling_fraction.value_or(0);
  }
  return 0;
}

// Returns whether `result` meets `goal`, or nullopt if the goal's metric was not measured.
std::optional<bool> meets_goal(const Result& result, const Goal& goal) {
  if (result.status != Result::kPassed) return false;
  if (goal.is_speed_goal()) {
    return result.ceiling_fraction < 0 ? std::nullopt
                                       : std::optional(result.ceiling_fraction >= goal.min_ceiling_fraction);
  }
  if (result.counts.empty()) return std::nullopt;
  const std::uint64_t count = result.counts.at(*goal.counter);
  return goal.min_count <= count && count <= goal.max_count;
}

std::string format_count_range(const Goal& goal) {
  if (goal.max_count == Goal::kNoMaxCount) return fmt::format("at least {}", goal.min_count);
  if (goal.min_count == 0) return fmt::format("at most {}", goal.max_count);
  return fmt::format("from {} to {}", goal.min_count, goal.max_count);
}

// Formats `goal` with the value measured in `result`, for example "sectors at most 1700 (yours: 4608)".
std::string format_goal(const Goal& goal, const Result& result) {
  std::string requirement =
      goal.is_speed_goal() ? fmt::format("at least {:g}% of the GPU's ceiling", 100 * goal.min_ceiling_fraction)
                           : fmt::format("{} {}", reports::kCounters.get_name(*goal.counter), format_count_range(goal));
  if (result.status != Result::kPassed) return requirement;
  if (!meets_goal(result, goal))
    return requirement + (goal.is_speed_goal() ? " (needs a GPU)" : " (needs the emulator)");
  return goal.is_speed_goal() ? fmt::format("{} (yours: {:.1f}%)", requirement, 100 * result.ceiling_fraction)
                              : fmt::format("{} (yours: {})", requirement, result.counts.at(*goal.counter));
}

// Returns the parallelism that passing `exercise` requires. Every file meets a value of at most 1.
std::uint64_t compute_required_parallelism(const Exercise& exercise) {
  return exercise.allows_serial ? 0 : checker::compute_min_parallelism(exercise.problem());
}

std::string format_parallelism_goal(const Exercise& exercise, const Result& result) {
  return fmt::format("parallelism at least {}{}", compute_required_parallelism(exercise),
                     result.parallelism > 0 ? fmt::format(" (yours: {})", result.parallelism) : "");
}

// Returns whether `result` has no findings and meets every goal of `exercise` that has no points of its own, or nullopt
// if that depends on a missing measurement.
std::optional<bool> passes_exercise(const Exercise& exercise, const Result& result) {
  if (result.status != Result::kPassed || is_too_serial(exercise, result)) return false;
  // If `result.counts` is empty, the emulator has not checked the file for data races, so the verdict is undecided.
  std::optional<bool> has_passed = result.counts.empty() ? std::nullopt : std::optional(true);
  for (const Goal& goal : exercise.goals) {
    if (goal.points > 0) continue;
    if (meets_goal(result, goal) == false) return false;
    if (!meets_goal(result, goal)) has_passed.reset();
  }
  return has_passed;
}

// Returns the three partial-credit items, each worth `item_points`. No size threshold exceeds the largest fully checked
// size.
std::vector<RubricItem> make_size_items(const Exercise& exercise, const Result& result, double item_points) {
  constexpr std::size_t kWarpSize = 32;
  constexpr std::size_t kBlockSize = 256;
  const std::size_t max_size = checker::list_checked_sizes(exercise.problem()).back();
  const char* const max_size_format = checker::list_large_sizes(exercise.problem()).empty()
                                          ? "correct outputs at every tested size, up to {}"
                                          : "correct outputs up to size {}, many blocks";
  const bool was_executed = result.status == Result::kPassed || result.status == Result::kFailed;
  const auto make_item = [&](std::size_t size, std::string_view remark) {
    return RubricItem{
        size < max_size ? fmt::format("correct outputs up to size {}, {}", size, remark)
                        : fmt::format(fmt::runtime(max_size_format), max_size),
        item_points,
        was_executed && (result.has_only_correct_outputs || result.max_correct_size >= std::min(size, max_size))};
  };
  return {make_item(kWarpSize, "one warp"), make_item(kBlockSize, "one block"), make_item(max_size, "")};
}

}  // namespace

Result make_result(const checker::Outcome& outcome, std::string feedback) {
  using enum support::FindingKind;
  const auto has_finding = [&](support::FindingKind kind) {
    return std::ranges::contains(outcome.findings, kind, &checker::Finding::kind);
  };
  std::set<std::string_view> kind_names;
  for (const checker::Finding& finding : outcome.findings) {
    kind_names.insert(support::kFindingKinds.get_name(finding.kind));
  }
  const bool has_passed = outcome.get_verdict() == checker::Verdict::kPassed;
  Result result{.status = has_passed ? Result::kPassed : Result::kFailed,
                .summary = has_passed ? std::string(checker::kVerdicts.get_name(checker::Verdict::kPassed))
                                      : fmt::to_string(fmt::join(kind_names, " ")),
                .feedback = std::move(feedback),
                .max_correct_size = outcome.max_correct_size,
                .has_only_correct_outputs = outcome.has_only_correct_outputs(),
                .ceiling_fraction = get_ceiling_fraction(outcome),
                .parallelism = outcome.parallelism ? outcome.parallelism->get_ratio() : 0};
  if (has_finding(kUnsupported)) result.status = Result::kNeedsReview;
  if (has_finding(kCompileError) || has_finding(kNotAllowed)) result.status = Result::kRejected;
  if (outcome.counts) {
    for (const reports::Counter counter : reports::kCounters.list_values()) {
      result.counts[counter] = outcome.counts->totals[counter];
    }
  }
  return result;
}

bool is_too_serial(const Exercise& exercise, const Result& result) {
  return result.parallelism > 0 && result.parallelism < compute_required_parallelism(exercise);
}

std::vector<checker::Finding> list_missed_goals(const Exercise& exercise, const Result& result) {
  std::vector<checker::Finding> findings;
  if (result.status != Result::kPassed) return findings;
  const auto add_finding = [&](const std::string& goal_text, const char* cause) {
    findings.push_back({support::FindingKind::kMissedGoal, "the goal is " + goal_text, cause});
  };
  if (is_too_serial(exercise, result)) {
    add_finding(format_parallelism_goal(exercise, result),
                "The outputs are correct, but too few threads compute them at the same time.");
  }
  for (const Goal& goal : exercise.goals) {
    if (meets_goal(result, goal) != false) continue;
    add_finding(format_goal(goal, result),
                "The outputs are correct. The counts below show which lines cause the cost.");
  }
  return findings;
}

double Score::sum_earned_points() const {
  double total_points = 0;
  for (const RubricItem& item : items) total_points += item.is_earned == true ? item.points : 0;
  return total_points;
}

bool Score::is_decided() const {
  return std::ranges::all_of(items, [](const RubricItem& item) { return item.is_earned.has_value(); });
}

bool Score::is_full_credit() const { return is_decided() && !has_deduction(); }

bool Score::has_deduction() const {
  return std::ranges::any_of(items, [](const RubricItem& item) { return item.is_earned == false; });
}

std::string Score::to_text() const {
  std::string text;
  for (const auto& [description, points, is_earned] : items) {
    text += fmt::format("{:>7} / {:<7}{}\n", is_earned ? format_points(*is_earned ? points : 0) : "?",
                        format_points(points), description);
  }
  return text;
}

Score compute_score(const Exercise& exercise, const Result& result) {
  const double item_points = exercise.partial_credit ? exercise.points / 4 : exercise.points;
  std::vector<RubricItem> items;
  if (exercise.partial_credit) items = make_size_items(exercise, result, item_points);

  std::string pass_condition = "no findings";
  if (compute_required_parallelism(exercise) > 1)
    pass_condition += ", and " + format_parallelism_goal(exercise, result);
  for (const Goal& goal : exercise.goals) pass_condition += goal.points > 0 ? "" : ", and " + format_goal(goal, result);
  items.push_back({pass_condition, item_points, passes_exercise(exercise, result)});
  for (const Goal& goal : exercise.goals) {
    if (goal.points > 0) items.push_back({format_goal(goal, result), goal.points, meets_goal(result, goal)});
  }
  if (result.status == Result::kNeedsReview) {
    for (RubricItem& item : items) item.is_earned.reset();
  }
  return {std::move(items)};
}

std::string format_points(double points) { return fmt::to_string(std::round(points * 1000) / 1000); }

}  // namespace course
