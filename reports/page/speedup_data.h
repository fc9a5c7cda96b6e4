// The speedups in the data that are embedded in the HTML report.
#pragma once

#include <span>

#include "reports/lower_bound.h"
#include "reports/report.h"
#include "reports/summary.h"

namespace reports {

// Returns a panel's fields `gpu_times`, `gpu_speedups` and `prim_speedups` for its timed rows `series`. If
// `recorded_gpu` is not null and `series` has no GPU row, the first two are that GPU's bounds, and the field
// `lower_bound_gpu` names it.
Json serialize_panel_speedups(std::span<const Summary> series, const RecordedGpu* recorded_gpu);

}  // namespace reports
