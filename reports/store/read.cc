#include "reports/store/read.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <utility>

#include "reports/counter.h"
#include "reports/infer_variant_role.h"
#include "reports/report.h"
#include "reports/statistics.h"
#include "reports/store/json_export.h"
#include "reports/store/parse.h"
#include "reports/store/row_groups.h"
#include "support/errors.h"

namespace reports {
namespace {

using Rows = std::vector<JsonFields>;

template <typename T>
T require_number(const std::optional<T>& value, std::string_view field_name, const JsonFields& row) {
  if (value) return *value;
  throw support::UsageError(
      fmt::format("the {} of {:?} is not a finite, non-negative number", field_name, row.get_string("name")));
}

double read_microseconds(const JsonFields& row) {
  static const std::map<std::string_view, double> kMicrosecondsPerUnit{
      {"ns", 1e-3}, {"us", 1}, {"ms", 1e3}, {"s", 1e6}};
  const auto unit = kMicrosecondsPerUnit.find(row.get_string("time_unit", "ns"));
  if (unit == kMicrosecondsPerUnit.end()) {
    throw support::UsageError(
        fmt::format("{:?} has the unknown time_unit {:?}", row.get_string("name"), row.get_string("time_unit")));
  }
  const std::optional<double> time = row.get_number("real_time");
  const bool is_representable = time && std::isfinite(*time * unit->second);
  return require_number(is_representable ? time : std::nullopt, "real_time", row) * unit->second;
}

// Returns the median of the positive values of the field `field_name`, or nullopt if there is none.
std::optional<double> compute_field_median(const Rows& rows, std::string_view field_name) {
  std::vector<double> values;
  for (const JsonFields& row : rows) {
    if (const auto value = row.get_number(field_name); value > 0) values.push_back(*value);
  }
  return values.empty() ? std::nullopt : std::optional(compute_median(values));
}

// Derives the timing of a report written with --benchmark_report_aggregates_only, which has no sample rows.
std::optional<Timing> read_aggregate_timing(const Rows& aggregates) {
  const auto find_aggregate = [&](std::string_view name) -> std::optional<double> {
    const auto match =
        std::ranges::find(aggregates, name, [](const JsonFields& row) { return row.get_string("aggregate_name"); });
    return match == aggregates.end() ? std::nullopt : std::optional(read_microseconds(*match));
  };
  const double microseconds = find_aggregate("median").value_or(find_aggregate("mean").value_or(0));
  if (microseconds == 0) return std::nullopt;
  // In an aggregate row, `iterations` is the number of repetitions.
  const std::size_t sample_count = std::max<std::size_t>(aggregates.front().get_unsigned("iterations").value_or(0), 2);
  const double error_of_mean = find_aggregate("stddev").value_or(0) / microseconds / std::sqrt(sample_count);
  constexpr double kMedianToMeanErrorRatio = 1.2533;  // sqrt(pi / 2), for normally distributed samples.
  return Timing{.microseconds = microseconds,
                .relative_error = kMedianToMeanErrorRatio * error_of_mean,
                .sample_count = sample_count};
}

void read_time_metrics(const Rows& rows, Result& result) {
  Rows samples = rows;
  std::erase_if(samples, is_aggregate);
  if (samples.empty()) {
    result.timing = read_aggregate_timing(rows);
    return;
  }
  std::vector<double> times(samples.size());
  std::ranges::transform(samples, times.begin(), read_microseconds);
  result.timing = compute_timing(std::move(times));
  result.bytes_per_second = compute_field_median(samples, "bytes_per_second");
  result.ceiling_fraction = compute_field_median(samples, "ceiling_fraction");
  result.time_with_transfers = compute_field_median(samples, "time_with_transfers");
  const JsonFields& first_sample = samples.front();
  if (first_sample.get_number("time_with_pinned_transfers")) {
    result.time_with_pinned_transfers = compute_field_median(samples, "time_with_pinned_transfers");
  }
  const auto get_count = [&](std::string_view name) { return first_sample.get_unsigned(name).value_or(0); };
  result.workload = {get_count("bytes_read"), get_count("bytes_written"), get_count("flop_count")};
  result.is_compute_bound = first_sample.has_boolean("compute_bound", true);
  if (const double one_core = first_sample.get_number("one_core_bandwidth").value_or(0); one_core > 0) {
    result.cpu_bandwidth =
        CpuCeiling{one_core, std::max(one_core, first_sample.get_number("all_core_bandwidth").value_or(0))};
  }
}

CounterValues read_counters(const JsonFields& row) {
  CounterValues counts{};
  for (const Counter counter : kCounters.list_values()) {
    const std::string_view name = kCounters.get_name(counter);
    if (is_depth_counter(counter) && row.find_field(name) == nullptr) continue;
    counts[std::to_underlying(counter)] = require_number(row.get_unsigned(name), name, row);
  }
  return counts;
}

// Returns nullopt for a row that primlab did not write.
std::optional<RowKey> read_row_key(const JsonFields& row) {
  const auto copy_string = [&](const char* name) { return std::string(row.get_string(name)); };
  RowKey key{copy_string("lab"),   copy_string("problem"), copy_string("variant"),
             copy_string("dtype"), copy_string("input"),   row.get_unsigned("size").value_or(0)};
  return key.lab.empty() || key.problem.empty() || key.size == 0 ? std::nullopt : std::optional(std::move(key));
}

Result read_result(const RowGroup& group, bool is_emulated) {
  const JsonFields& first_row = group.rows.front();
  Result result{.key = read_row_key(first_row)};
  result.name = result.key ? result.key->name() : group.name;
  if (group.occurrence > 1) result.name += fmt::format(" #{}", group.occurrence);
  result.runs_on = is_emulated ? "emulator" : first_row.get_string("runs_on");
  result.role = kVariantRoles.parse_name(first_row.get_string("role"))
                    .value_or(infer_variant_role(first_row.get_string("variant")));
  for (const JsonFields& row : group.rows) {
    if (row.has_boolean("error_occurred", true) || row.has_boolean("verified", false)) {
      result.error = row.get_string("error_message", "verification failed");
      return result;
    }
    if (result.warning.empty()) result.warning = row.get_string("warning");
  }
  if (is_emulated) {
    result.counts = read_counters(first_row);
  } else {
    read_time_metrics(group.rows, result);
  }
  return result;
}

Run read_context(const JsonFields& context) {
  if (context.find_field("primlab_format") != nullptr) {
    const std::optional<double> format = context.get_number("primlab_format");
    if (!format) throw support::UsageError("the report's primlab_format is not a version number");
    if (*format != kFormatVersion) {
      throw support::UsageError(fmt::format("the report has format {}, but this primlab reads format {}; upgrade it",
                                            *format, kFormatVersion));
    }
  }
  Run run{.date = std::string(context.get_string("date")),
          .executable = std::string(context.get_string("executable")),
          .commit = std::string(context.get_string("commit")),
          .modified = context.has_boolean("commit_modified", true),
          .gpu = std::string(context.get_string("gpu")),
          .cpu = std::string(context.get_string("cpu")),
          .seed = context.get_number("seed"),
          .emulator_engine = std::string(context.get_string(kEmulatorEngineField)),
          .complete = !context.has_boolean("complete", false),
          .is_export = context.has_boolean(kExportMarkerField, true)};
  run.timestamp = parse_timestamp(run.date);
  if (run.commit == "unknown") run.commit.clear();
  return run;
}

Run read_document(const JsonDocument& document) {
  const JsonFields root(&document.root);
  Run run = read_context(JsonFields(root.find_field("context")));
  const auto append_results = [&](std::span<const JsonValue> rows, bool is_emulated) {
    for (const RowGroup& group : group_rows(rows)) run.results.push_back(read_result(group, is_emulated));
  };
  const auto timed_rows = root.get_array("benchmarks");
  if (!timed_rows) throw support::UsageError("the file is not a report: it has no benchmarks array");
  append_results(*timed_rows, false);
  if (const auto emulated_rows = root.get_array("emulated")) append_results(*emulated_rows, true);
  return run;
}

}  // namespace

Run read_run(const std::filesystem::path& path) {
  try {
    Run run = read_document(parse_json_file(path));
    run.path = path;
    return run;
  } catch (const std::exception& error) {
    throw InvalidReportError(fmt::format("cannot read {:?}: {}", path.string(), error.what()));
  }
}

}  // namespace reports
