#include "reports/break_even.h"

#include <fmt/format.h>

#include <vector>

#include "reports/format.h"

namespace reports {
namespace {

std::string format_size_range(const SizeRange& range) {
  if (range.min_size == range.max_size) return format_size(range.min_size);
  return fmt::format("{} to {}", format_size(range.min_size), format_size(range.max_size));
}

// Returns an empty string unless `series` has speedups at several sizes. `speedup_prefix` precedes each speedup.
std::string format_series_break_even(std::span<const Summary> series, std::string_view speedup_prefix) {
  const std::vector<SpeedupPoint> best_points = compute_gpu_speedups(series, CpuBaseline::kBest, TransferMode::kNone);
  if (best_points.size() < 2) return "";
  const RowKey& key = series.front().key;
  std::string text =
      fmt::format("  {}/{}: {} {} elements, {} input\n", key.lab, key.problem,
                  format_size_range({best_points.front().size, best_points.back().size}), key.dtype, key.input);
  for (const CpuBaseline baseline : list_cpu_baselines(series)) {
    for (const TransferMode mode : list_timed_modes(series)) {
      const std::vector<SpeedupPoint> points = compute_gpu_speedups(series, baseline, mode);
      if (points.empty()) continue;
      const SpeedupPoint& last_point = points.back();
      text += fmt::format("    {:<8} {:<19} {:<22} {}{}x {} at {}\n", kCpuBaselineLabels.get_name(baseline),
                          kTransferModeLabels.get_name(mode), format_winning_sizes(points), speedup_prefix,
                          format_number(last_point.speedup), last_point.baseline_variant, format_size(last_point.size));
    }
  }
  return text;
}

}  // namespace

std::string format_winning_sizes(std::span<const SpeedupPoint> points) {
  if (points.empty()) return "not measured";
  if (const std::optional<std::size_t> size = find_break_even_size(points)) {
    return *size == points.front().size ? "at every size" : "from " + format_size(*size);
  }
  std::string text;
  for (const SizeRange& range : find_winning_ranges(points)) {
    text += (text.empty() ? "only at " : " and ") + format_size_range(range);
  }
  return text.empty() ? "at no size" : text;
}

std::string format_break_even_table(std::span<const Summary> rows, const RecordedGpu* recorded_gpu) {
  std::string text;
  for (std::vector<Summary>& series : group_by_series(rows)) {
    if (recorded_gpu != nullptr) series.append_range(compute_lower_bounds(series, *recorded_gpu));
    text += format_series_break_even(series, recorded_gpu != nullptr ? "at most " : "");
  }
  if (text.empty()) return text;
  if (recorded_gpu == nullptr) return "Break-even: the sizes at which the fastest GPU variant beats the CPU\n" + text;
  return fmt::format("Break-even at best: the sizes at which the {} could beat this CPU (a bound, not measured)\n{}",
                     recorded_gpu->name, text);
}

}  // namespace reports
