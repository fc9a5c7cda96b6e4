#include "reports/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <vector>

#include "reports/counter.h"
#include "reports/format.h"
#include "reports/speedup.h"

namespace reports {
namespace {

constexpr std::size_t kMinNameWidth = 18;

struct TimedColumn {
  std::string_view heading;
  std::size_t width;
  std::function<std::string(const Summary&)> format_cell;
};

bool is_lower_bound(const Summary& row) { return row.key.variant == kLowerBoundVariant; }

TimedColumn make_time_column(std::string_view heading, TransferMode mode) {
  return {heading, std::max(heading.size(), 8UZ), [=](const Summary& row) {
            const std::optional<double> time = get_time(row, mode);
            return time ? (is_lower_bound(row) ? ">" : "") + format_time(*time) : "";
          }};
}

TimedColumn make_speedup_column(std::span<const Summary> rows, CpuBaseline baseline, TransferMode mode) {
  const Summary* const cpu_row = find_cpu_baseline(rows, rows.front().key.size, baseline);
  return {kCpuBaselineLabels.get_name(baseline), 7, [=](const Summary& row) {
            const std::optional<double> time = get_time(row, mode);
            return time ? fmt::format("{}{}x", is_lower_bound(row) ? "<" : "", format_number(cpu_row->time / *time))
                        : "";
          }};
}

std::string format_spread_cell(const Summary& row) {
  if (is_lower_bound(row)) return "";
  return row.spread ? fmt::format("{:.1f}%", *row.spread * 100) : "-";
}

std::string format_bandwidth_cell(const Summary& row) {
  return is_lower_bound(row) ? "" : format_number(row.bytes_per_second / 1e9);
}

std::string format_ceiling_cell(const Summary& row) {
  if (!row.ceiling_fraction) return "";
  return fmt::format("{}{:.1f}%", row.is_compute_bound ? "*" : "", *row.ceiling_fraction * 100);
}

// Returns the columns in which at least one of `rows` has a value.
std::vector<TimedColumn> select_timed_columns(std::span<const Summary> rows) {
  const std::vector<CpuBaseline> baselines = list_cpu_baselines(rows);
  std::vector<TimedColumn> columns{make_time_column("time", TransferMode::kNone),
                                   {"spread", 6, format_spread_cell},
                                   {"GB/s", 7, format_bandwidth_cell}};
  const auto add_speedup_columns = [&](TransferMode mode, std::span<const CpuBaseline> column_baselines) {
    for (const CpuBaseline baseline : column_baselines) columns.push_back(make_speedup_column(rows, baseline, mode));
  };
  add_speedup_columns(TransferMode::kNone, baselines);
  columns.emplace_back("ceiling", 7, format_ceiling_cell);
  columns.push_back(make_time_column("with transfers", TransferMode::kPageable));
  add_speedup_columns(TransferMode::kPageable, baselines);
  columns.push_back(make_time_column("pinned", TransferMode::kPinned));
  // Only the stronger baseline, to keep the table within 120 characters.
  add_speedup_columns(TransferMode::kPinned, std::span(baselines).last(std::min(baselines.size(), 1UZ)));
  std::erase_if(columns, [&](const TimedColumn& column) {
    return std::ranges::all_of(rows, [&](const Summary& row) { return column.format_cell(row).empty(); });
  });
  for (TimedColumn& column : columns) {
    for (const Summary& row : rows) column.width = std::max(column.width, column.format_cell(row).size());
  }
  return columns;
}

std::string format_footnotes(std::span<const Summary> rows) {
  std::string lines;
  const Summary* const best_cpu_row = find_cpu_baseline(rows, rows.front().key.size, CpuBaseline::kBest);
  if (std::ranges::contains(list_cpu_baselines(rows), CpuBaseline::kBest)) {
    lines += fmt::format("  best: {}, the fastest CPU variant in this table\n", best_cpu_row->key.variant);
  }
  if (best_cpu_row != nullptr && best_cpu_row->cpu_bandwidth) {
    lines += fmt::format("  CPU memory ceiling at this size: {} GB/s on one core, {} GB/s on all cores\n",
                         format_number(best_cpu_row->cpu_bandwidth->one_core / 1e9),
                         format_number(best_cpu_row->cpu_bandwidth->all_cores / 1e9));
  }
  if (std::ranges::any_of(rows, &Summary::is_compute_bound)) {
    lines += "  * of the FP32 arithmetic ceiling, which limits this case more than memory does\n";
  }
  return lines;
}

std::string format_timed_rows(std::span<const Summary> variants, std::size_t name_width,
                              const RecordedGpu* recorded_gpu) {
  std::vector rows(std::from_range, variants | std::views::filter(&Summary::was_timed));
  if (rows.empty()) return "";
  if (recorded_gpu != nullptr) rows.append_range(compute_lower_bounds(rows, *recorded_gpu));
  const std::vector<TimedColumn> columns = select_timed_columns(rows);
  const auto format_line = [&](std::string_view name, const auto& get_cell) {
    std::string line = fmt::format("  {:<{}}", name, name_width);
    for (const TimedColumn& column : columns) line += fmt::format(" {:>{}}", get_cell(column), column.width);
    return line.erase(line.find_last_not_of(' ') + 1) + '\n';
  };
  std::string lines = format_line("variant", std::mem_fn(&TimedColumn::heading));
  for (const Summary& row : rows) {
    lines += format_line(row.key.variant, [&](const TimedColumn& column) { return column.format_cell(row); });
    if (!row.warning.empty()) lines += fmt::format("    WARNING: {}\n", row.warning);
  }
  if (recorded_gpu != nullptr && is_lower_bound(rows.back())) {
    lines += fmt::format("  {}: computed from the recorded ceilings of the {}, not measured\n", kLowerBoundVariant,
                         recorded_gpu->name);
  }
  return lines + format_footnotes(rows);
}

std::string format_emulated_rows(std::span<const Summary> variants, std::size_t name_width) {
  constexpr std::string_view kRowFormat = "  {:<{}} {:>8} {:>9} {:>13} {:>9} {:>11} {:>14}\n";
  std::string lines;
  for (const Summary& summary : variants) {
    if (summary.counts.is_null()) continue;
    if (lines.empty()) {
      lines = fmt::format(kRowFormat, "emulated", name_width, "launches", "transfers", "bytes/element", "sectors",
                          "per request", "bank conflicts");
    }
    const auto get_counter = [&](Counter counter) {
      return summary.counts[kCounters.get_name(counter)].get<std::uint64_t>();
    };
    lines += fmt::format(
        kRowFormat, summary.key.variant, name_width, get_counter(Counter::kLaunches), get_counter(Counter::kTransfers),
        format_ratio(get_counter(Counter::kGlobalBytes), summary.key.size), get_counter(Counter::kSectors),
        format_ratio(get_counter(Counter::kSectors), get_counter(Counter::kGlobalRequests)),
        get_counter(Counter::kBankConflicts));
  }
  return lines;
}

std::string format_failed_and_skipped_rows(std::span<const Summary> variants, std::size_t name_width) {
  std::string lines;
  std::map<std::string, std::vector<std::string>> skipped_by_reason;
  for (const Summary& summary : variants) {
    if (!summary.error.empty()) {
      lines += fmt::format("  {:<{}} FAILED: {}\n", summary.key.variant, name_width, summary.error);
    }
    if (!summary.skipped.empty()) skipped_by_reason[summary.skipped].push_back(summary.key.variant);
  }
  for (const auto& [reason, names] : skipped_by_reason) {
    lines += fmt::format("  skipped ({}): {}\n", reason, fmt::join(names, ", "));
  }
  return lines;
}

}  // namespace

std::string format_table(std::span<const Summary> variants, const RecordedGpu* recorded_gpu) {
  std::size_t name_width = kMinNameWidth;
  for (const Summary& summary : variants) name_width = std::max(name_width, summary.key.variant.size());
  const RowKey& key = variants.front().key;
  return fmt::format("{}/{}: {} {} {}, {} input\n", key.lab, key.problem, format_size(key.size), key.dtype,
                     key.size == 1 ? "element" : "elements", key.input) +
         format_timed_rows(variants, name_width, recorded_gpu) + format_emulated_rows(variants, name_width) +
         format_failed_and_skipped_rows(variants, name_width);
}

}  // namespace reports
