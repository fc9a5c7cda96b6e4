#include "reports/page/speedup_data.h"

#include <utility>
#include <vector>

#include "reports/speedup.h"

namespace reports {
namespace {

Json serialize_speedups(std::span<const SpeedupPoint> points) {
  Json json = Json::array();
  for (const auto& [size, speedup, variant, baseline_variant] : points) {
    json.push_back(
        {{"size", size}, {"speedup", speedup}, {"variant", variant}, {"baseline_variant", baseline_variant}});
  }
  return json;
}

// Returns an object with a field for each CPU baseline, which has a field for each transfer mode.
Json serialize_gpu_speedups(std::span<const Summary> series) {
  Json json;
  for (const CpuBaseline baseline : kCpuBaselines.list_values()) {
    for (const TransferMode mode : kTransferModes.list_values()) {
      const std::vector<SpeedupPoint> points = compute_gpu_speedups(series, baseline, mode);
      Json ranges = Json::array();
      for (const auto& [min_size, max_size] : find_winning_ranges(points)) {
        ranges.push_back({{"min_size", min_size}, {"max_size", max_size}});
      }
      json[kCpuBaselines.get_name(baseline)][kTransferModes.get_name(mode)] = {{"points", serialize_speedups(points)},
                                                                               {"winning_ranges", std::move(ranges)}};
    }
  }
  return json;
}

// Returns an object with a field for each transfer mode, which has the minimum GPU time at each size.
Json serialize_gpu_times(std::span<const Summary> series) {
  Json json;
  for (const TransferMode mode : kTransferModes.list_values()) {
    Json& points = json[kTransferModes.get_name(mode)] = Json::array();
    for (const auto& [size, row] : find_fastest_gpu_rows(series, mode)) {
      points.push_back({{"size", size}, {"time", get_time(*row, mode).value()}, {"variant", row->key.variant}});
    }
  }
  return json;
}

}  // namespace

Json serialize_panel_speedups(std::span<const Summary> series, const RecordedGpu* recorded_gpu) {
  Json json{{"prim_speedups", Json::array()}};
  for (const auto& points : compute_prim_speedups(series)) json["prim_speedups"].push_back(serialize_speedups(points));
  std::vector<Summary> compared_rows;
  if (recorded_gpu != nullptr && list_timed_modes(series).empty()) {
    compared_rows = compute_lower_bounds(series, *recorded_gpu);
    if (!compared_rows.empty()) json["lower_bound_gpu"] = recorded_gpu->name;
  }
  compared_rows.append_range(series);
  json["gpu_times"] = serialize_gpu_times(compared_rows);
  json["gpu_speedups"] = serialize_gpu_speedups(compared_rows);
  return json;
}

}  // namespace reports
