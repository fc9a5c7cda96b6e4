#include "reports/lower_bound.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace reports {
namespace {

Summary compute_lower_bound(const Summary& cpu_row, const RecordedGpu& gpu) {
  const Workload& workload = cpu_row.workload;
  const auto compute_transfer_time = [&](double bandwidth) {
    return std::max(gpu.transfer_microseconds, workload.total_bytes() / bandwidth * kMicrosecondsPerSecond);
  };
  Summary bound{.key = cpu_row.key, .runs_on = "gpu", .time = gpu.compute_min_device_time(workload)};
  bound.key.variant = kLowerBoundVariant;
  bound.time_with_transfers = bound.time + compute_transfer_time(gpu.pageable_bandwidth);
  bound.time_with_pinned_transfers = bound.time + compute_transfer_time(gpu.pinned_bandwidth);
  bound.workload = workload;
  return bound;
}

}  // namespace

double RecordedGpu::compute_min_device_time(const Workload& workload) const {
  return std::max(launch_microseconds, ceilings.compute_roofline(workload).min_microseconds());
}

std::vector<Summary> compute_lower_bounds(std::span<const Summary> series, const RecordedGpu& gpu) {
  std::map<std::size_t, Summary> bounds_by_size;
  for (const Summary& row : series) {
    if (row.runs_on != "cpu" || !row.was_timed() || row.workload.total_bytes() == 0) continue;
    // Variants with different data layouts may move different numbers of bytes.
    const Summary bound = compute_lower_bound(row, gpu);
    Summary& min_bound = bounds_by_size.try_emplace(row.key.size, bound).first->second;
    if (bound.workload.total_bytes() < min_bound.workload.total_bytes()) min_bound = bound;
  }
  return {std::from_range, std::views::values(bounds_by_size)};
}

}  // namespace reports
