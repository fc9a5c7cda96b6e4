#include "reports/summary.h"

#include <algorithm>
#include <span>

#include "reports/statistics.h"

namespace reports {
namespace {

std::vector<double> collect_field_values(std::span<const Json> samples, const char* field_name) {
  std::vector<double> values;
  for (const Json& sample : samples) {
    if (sample.contains(field_name)) values.push_back(sample[field_name]);
  }
  return values;
}

std::optional<double> compute_optional_median(std::span<const Json> samples, const char* field_name) {
  const std::vector<double> values = collect_field_values(samples, field_name);
  return values.empty() ? std::nullopt : std::optional(compute_median(values));
}

Summary summarize_samples(std::span<const Json> samples) {
  const Json& first_sample = samples.front();
  Summary summary{.key = parse_row_key(first_sample),
                  .runs_on = first_sample.value("runs_on", ""),
                  .role = kVariantRoles.parse_name(first_sample.value("role", "")).value_or(VariantRole::kKernel),
                  .error = first_sample.value("error_message", "")};
  if (first_sample.contains("launches")) summary.counts = first_sample;
  if (!summary.was_timed()) return summary;
  const std::vector<double> times = collect_field_values(samples, "real_time");
  summary.time = compute_median(times);
  if (times.size() > 1) summary.spread = compute_median_absolute_deviation(times) / summary.time;
  summary.bytes_per_second = compute_median(collect_field_values(samples, "bytes_per_second"));
  summary.ceiling_fraction = compute_optional_median(samples, "ceiling_fraction");
  summary.time_with_transfers = compute_optional_median(samples, "time_with_transfers");
  summary.time_with_pinned_transfers = compute_optional_median(samples, "time_with_pinned_transfers");
  summary.workload = {first_sample.value("bytes_read", 0UZ), first_sample.value("bytes_written", 0UZ),
                      first_sample.value("flop_count", 0UZ)};
  summary.is_compute_bound = first_sample.value("compute_bound", false);
  if (first_sample.contains("one_core_bandwidth")) {
    summary.cpu_bandwidth = CpuCeiling{first_sample.at("one_core_bandwidth"), first_sample.at("all_core_bandwidth")};
  }
  for (const Json& sample : samples) summary.warning = sample.value("warning", summary.warning);
  return summary;
}

}  // namespace

std::vector<Summary> summarize_rows(const Json& rows) {
  const auto& row_array = rows.get_ref<const Json::array_t&>();
  std::vector<Summary> summaries;
  for (auto group_begin = row_array.begin(); group_begin != row_array.end();) {
    const RowKey key = parse_row_key(*group_begin);
    const auto group_end =
        std::find_if(group_begin, row_array.end(), [&](const Json& row) { return parse_row_key(row) != key; });
    summaries.push_back(summarize_samples({group_begin, group_end}));
    group_begin = group_end;
  }
  return summaries;
}

}  // namespace reports
