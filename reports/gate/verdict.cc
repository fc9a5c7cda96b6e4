#include "reports/gate/verdict.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "reports/gate/estimate.h"

namespace reports {
namespace {

// The request and depth counters are excluded, because they do not predict the time: a faster kernel may issue more
// requests, or give each thread more elements.
constexpr std::array kGatedCounters{Counter::kSectors,     Counter::kBankConflicts, Counter::kLaunches,
                                    Counter::kGlobalBytes, Counter::kTransfers,     Counter::kTransferBytes};

Verdict classify_change(const ChangeEstimate& estimate, const Policy& policy) {
  const double magnitude = std::abs(estimate.log_ratio);
  const double threshold = std::log1p(policy.threshold);
  if (magnitude > estimate.half_width && magnitude >= threshold) {
    return estimate.log_ratio > 0 ? Verdict::kSlower : Verdict::kFaster;
  }
  // If the noise is assumed, its contribution to the half-width already exceeds the threshold. The magnitude of the
  // change and the measured part of the half-width are therefore compared with the threshold separately.
  const double change_bound = estimate.assumed_half_width > 0
                                  ? std::max(magnitude, estimate.half_width - estimate.assumed_half_width)
                                  : magnitude + estimate.half_width;
  return change_bound <= threshold ? Verdict::kSame : Verdict::kNoisy;
}

}  // namespace

ComparisonResult judge_times(std::span<const Timing> old_timings, std::span<const Timing> new_timings,
                             const Policy& policy, double alpha) {
  const ChangeEstimate estimate = estimate_change(old_timings, new_timings, policy.noise, alpha);
  return {.verdict = classify_change(estimate, policy),
          .metric = kTimeMetric,
          .old_value = estimate.old_microseconds,
          .new_value = estimate.new_microseconds,
          .change = std::expm1(estimate.log_ratio),
          .interval = {{std::expm1(estimate.log_ratio - estimate.half_width),
                        std::expm1(estimate.log_ratio + estimate.half_width)}}};
}

ComparisonResult judge_counts(const CounterValues& old_counts, const CounterValues& new_counts, const Policy& policy) {
  const auto get_values = [&](Counter counter) {
    return std::pair(old_counts[std::to_underlying(counter)].value_or(0),
                     new_counts[std::to_underlying(counter)].value_or(0));
  };
  const auto compute_change = [&](Counter counter) {
    const auto [old_value, new_value] = get_values(counter);
    return old_value == new_value ? 0 : static_cast<double>(new_value) / static_cast<double>(old_value) - 1;
  };
  const Counter max_change_counter = std::ranges::max(kGatedCounters, {}, compute_change);
  const Counter min_change_counter = std::ranges::min(kGatedCounters, {}, compute_change);

  Verdict verdict = Verdict::kSame;
  if (compute_change(min_change_counter) < -policy.count_threshold) verdict = Verdict::kFaster;
  if (compute_change(max_change_counter) > policy.count_threshold) verdict = Verdict::kSlower;
  const Counter reported_counter = verdict == Verdict::kFaster ? min_change_counter : max_change_counter;
  std::vector<std::string> other_changes;
  for (const Counter counter : kGatedCounters) {
    if (counter == reported_counter || compute_change(counter) == 0) continue;
    const auto [old_value, new_value] = get_values(counter);
    other_changes.push_back(fmt::format("{} {} to {}", kCounters.get_name(counter), old_value, new_value));
  }
  const auto [old_value, new_value] = get_values(reported_counter);
  return {.verdict = verdict,
          .metric = kCounters.get_name(reported_counter),
          .old_value = static_cast<double>(old_value),
          .new_value = static_cast<double>(new_value),
          .change = compute_change(reported_counter),
          .note = fmt::to_string(fmt::join(other_changes, ", "))};
}

}  // namespace reports
