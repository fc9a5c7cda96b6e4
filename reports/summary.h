#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/ceilings.h"
#include "reports/report.h"
#include "reports/variant_role.h"

namespace reports {

// The medians of the samples of one variant on one case. Times are in microseconds.
struct Summary {
  RowKey key;
  std::string runs_on;
  VariantRole role = VariantRole::kKernel;
  std::string skipped;  // The reason why the variant was skipped, or empty if it ran.
  std::string error;    // The error message, or empty if verification passed.
  std::string warning;
  double time = 0;
  std::optional<double> spread;  // Median absolute deviation divided by the median; empty for one sample.
  double bytes_per_second = 0;
  std::optional<double> ceiling_fraction;
  std::optional<double> time_with_transfers;
  std::optional<double> time_with_pinned_transfers;
  Workload workload;
  bool is_compute_bound = false;  // `ceiling_fraction` refers to the arithmetic ceiling.
  std::optional<CpuCeiling> cpu_bandwidth;

  Json counts;  // The row with the counters if the variant was emulated, and otherwise null.

  [[nodiscard]] bool verified() const { return skipped.empty() && error.empty(); }
  [[nodiscard]] bool was_timed() const { return verified() && counts.is_null(); }
  [[nodiscard]] bool makes_own_transfers() const { return time_with_transfers == time; }
};

// Returns one summary for each sequence of consecutive `rows` that have the same key.
std::vector<Summary> summarize_rows(const Json& rows);

}  // namespace reports
