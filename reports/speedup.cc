#include "reports/speedup.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

namespace reports {
namespace {

// Returns the times of the variants that have `role`, keyed by variant and then by size.
std::map<std::string, std::map<std::size_t, double>> group_times_by_variant(std::span<const Summary> series,
                                                                            VariantRole role) {
  std::map<std::string, std::map<std::size_t, double>> times_by_variant;
  for (const Summary& row : series) {
    if (row.role == role && row.warning.empty()) times_by_variant[row.key.variant][row.key.size] = row.time;
  }
  return times_by_variant;
}

}  // namespace

std::vector<std::vector<Summary>> group_by_series(std::span<const Summary> rows) {
  std::vector<std::vector<Summary>> all_series;
  std::map<std::tuple<std::string_view, std::string_view, std::string_view, std::string_view>, std::size_t> indices;
  for (const Summary& row : rows) {
    if (!row.was_timed()) continue;
    const RowKey& key = row.key;
    const auto [entry, is_new] = indices.try_emplace({key.lab, key.problem, key.dtype, key.input}, all_series.size());
    (is_new ? all_series.emplace_back() : all_series[entry->second]).push_back(row);
  }
  return all_series;
}

std::optional<double> get_time(const Summary& row, TransferMode mode) {
  if (!row.was_timed()) return std::nullopt;
  if (mode == TransferMode::kNone) return row.time;
  return mode == TransferMode::kPageable ? row.time_with_transfers : row.time_with_pinned_transfers;
}

const Summary* find_cpu_baseline(std::span<const Summary> series, std::size_t size, CpuBaseline baseline) {
  const Summary* fastest_row = nullptr;
  for (const Summary& row : series) {
    if (row.key.size != size || row.runs_on != "cpu" || !row.was_timed()) continue;
    if (baseline == CpuBaseline::kNaive && row.key.variant != kNaiveCpuVariant) continue;
    if (fastest_row == nullptr || row.time < fastest_row->time) fastest_row = &row;
  }
  return fastest_row;
}

std::map<std::size_t, const Summary*> find_fastest_gpu_rows(std::span<const Summary> series, TransferMode mode) {
  // A variant that makes its own transfers may use pinned memory, so it ranks last among the pageable times.
  const auto get_rank = [&](const Summary& row) {
    return std::pair(mode == TransferMode::kPageable && row.makes_own_transfers(), get_time(row, mode));
  };
  std::map<std::size_t, const Summary*> rows_by_size;
  for (const Summary& row : series) {
    if (row.runs_on != "gpu" || !get_time(row, mode) || !row.warning.empty()) continue;
    const Summary*& fastest_row = rows_by_size[row.key.size];
    if (fastest_row == nullptr || get_rank(row) < get_rank(*fastest_row)) fastest_row = &row;
  }
  return rows_by_size;
}

std::vector<CpuBaseline> list_cpu_baselines(std::span<const Summary> rows) {
  std::set<CpuBaseline> baselines;
  for (const Summary& row : rows) {
    if (row.runs_on != "cpu" || !row.was_timed()) continue;
    baselines.insert(row.key.variant == kNaiveCpuVariant ? CpuBaseline::kNaive : CpuBaseline::kBest);
  }
  return {baselines.begin(), baselines.end()};
}

std::vector<TransferMode> list_timed_modes(std::span<const Summary> rows) {
  std::vector<TransferMode> modes;
  for (const TransferMode mode : kTransferModes.list_values()) {
    const auto has_time = [&](const Summary& row) { return row.runs_on == "gpu" && get_time(row, mode).has_value(); };
    if (std::ranges::any_of(rows, has_time)) modes.push_back(mode);
  }
  return modes;
}

std::vector<SpeedupPoint> compute_gpu_speedups(std::span<const Summary> series, CpuBaseline baseline,
                                               TransferMode mode) {
  std::vector<SpeedupPoint> points;
  for (const auto& [size, gpu_row] : find_fastest_gpu_rows(series, mode)) {
    if (const Summary* const cpu_row = find_cpu_baseline(series, size, baseline)) {
      points.push_back(
          {size, cpu_row->time / get_time(*gpu_row, mode).value(), gpu_row->key.variant, cpu_row->key.variant});
    }
  }
  if (points.empty()) return points;

  // Omits a size at which the CPU variant that is fastest at the maximum size was not timed, because the remaining CPU
  // variants could overstate the speedup.
  const std::string best_variant = points.back().baseline_variant;
  std::erase_if(points, [&](const SpeedupPoint& point) {
    return std::ranges::none_of(series, [&](const Summary& row) {
      return row.key.size == point.size && row.key.variant == best_variant && row.was_timed();
    });
  });
  return points;
}

std::vector<std::vector<SpeedupPoint>> compute_prim_speedups(std::span<const Summary> series) {
  const auto cub_times_by_variant = group_times_by_variant(series, VariantRole::kCub);
  std::vector<std::vector<SpeedupPoint>> point_lists;
  for (const auto& [prim_variant, prim_times] : group_times_by_variant(series, VariantRole::kPrim)) {
    for (const auto& [cub_variant, cub_times] : cub_times_by_variant) {
      std::vector<SpeedupPoint> points;
      for (const auto& [size, prim_time] : prim_times) {
        if (cub_times.contains(size))
          points.push_back({size, cub_times.at(size) / prim_time, prim_variant, cub_variant});
      }
      if (!points.empty()) point_lists.push_back(std::move(points));
    }
  }
  return point_lists;
}

std::vector<SizeRange> find_winning_ranges(std::span<const SpeedupPoint> points) {
  std::vector<SizeRange> ranges;
  bool is_range_open = false;
  for (const SpeedupPoint& point : points) {
    const bool is_faster = point.speedup > 1;
    if (is_faster && !is_range_open) ranges.push_back({.min_size = point.size});
    if (is_faster) ranges.back().max_size = point.size;
    is_range_open = is_faster;
  }
  return ranges;
}

std::optional<std::size_t> find_break_even_size(std::span<const SpeedupPoint> points) {
  const std::vector<SizeRange> ranges = find_winning_ranges(points);
  if (ranges.empty() || ranges.back().max_size != points.back().size) return std::nullopt;
  return ranges.back().min_size;
}

}  // namespace reports
