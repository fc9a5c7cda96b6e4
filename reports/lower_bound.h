// A lower bound of a GPU's time, for users who have no GPU. It is computed for display, and is never written to a
// report.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "reports/ceilings.h"
#include "reports/summary.h"

namespace reports {

// The best rates and latencies that the baselines record for one GPU.
struct RecordedGpu {
  std::string_view name;
  Ceilings ceilings;
  double launch_microseconds = 0;    // The minimum device time of any variant.
  double transfer_microseconds = 0;  // The minimum time of the copies to and from the device.
  double pageable_bandwidth = 0;     // The transfer bandwidths are in bytes per second.
  double pinned_bandwidth = 0;

  // Returns the lower bound of the device time of `workload`, in microseconds.
  [[nodiscard]] double compute_min_device_time(const Workload& workload) const;
};

// The GPU of reports/baselines. tools/docgen generates its definition in recorded_gpu.cc.
extern const RecordedGpu kRecordedGpu;

inline constexpr std::string_view kLowerBoundVariant = "GPU lower bound";

// Returns, for each size at which a CPU variant of `series` was timed, a GPU row of the variant kLowerBoundVariant
// whose times are lower bounds for `gpu`. The rows are in ascending order of size.
std::vector<Summary> compute_lower_bounds(std::span<const Summary> series, const RecordedGpu& gpu);

}  // namespace reports
