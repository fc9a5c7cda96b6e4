#include "reports/store/csv_export.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include "reports/csv.h"
#include "reports/speedup.h"
#include "reports/store/result_summary.h"

namespace reports {
namespace {

struct Cell {
  std::string column;
  std::string value;
};

std::string format_decimal(std::optional<double> value) { return value ? fmt::format("{:.7g}", *value) : ""; }

std::string format_integer(bool has_value, std::uint64_t value) { return has_value ? fmt::to_string(value) : ""; }

// Returns the speedups of `row` over each CPU baseline of its `series`, and the break-even sizes of its variant. The
// values are empty if `series` is.
std::vector<Cell> make_speedup_cells(const Summary& row, std::span<const Summary> series) {
  std::vector<Summary> compared_rows;
  std::ranges::copy_if(series, std::back_inserter(compared_rows), [&](const Summary& other) {
    return other.runs_on == "cpu" || other.key.variant == row.key.variant;
  });
  const Summary* const best_cpu_row = find_cpu_baseline(series, row.key.size, CpuBaseline::kBest);
  std::vector<Cell> cells{
      {"best_cpu_variant", best_cpu_row != nullptr ? quote_csv_field(best_cpu_row->key.variant) : ""}};
  for (const CpuBaseline baseline : kCpuBaselines.list_values()) {
    const Summary* const cpu_row = find_cpu_baseline(series, row.key.size, baseline);
    for (const TransferMode mode : kTransferModes.list_values()) {
      const std::string suffix =
          fmt::format("vs_{}_{}", kCpuBaselines.get_name(baseline), kTransferModes.get_name(mode));
      const std::optional<double> time = get_time(row, mode);
      cells.push_back({"speedup_" + suffix, cpu_row != nullptr && time ? format_decimal(cpu_row->time / *time) : ""});
      const std::vector<SpeedupPoint> points = compute_gpu_speedups(compared_rows, baseline, mode);
      const std::optional<std::size_t> size = find_break_even_size(points);
      cells.push_back({"break_even_" + suffix, format_integer(size && points.size() > 1, size.value_or(0))});
    }
  }
  return cells;
}

// Returns the speedup cells of each timed result of `run`, keyed by the name of its RowKey.
std::map<std::string, std::vector<Cell>> make_speedup_cells(const Run& run) {
  std::vector<Summary> rows;
  for (const Result& result : run.results) {
    if (result.key && result.timing) rows.push_back(summarize_result(result));
  }
  std::map<std::string, std::vector<Cell>> cells_by_name;
  for (const std::vector<Summary>& series : group_by_series(rows)) {
    for (const Summary& row : series) cells_by_name.try_emplace(row.key.name(), make_speedup_cells(row, series));
  }
  return cells_by_name;
}

std::vector<Cell> make_cells(const Run& run, const Result& result, const std::vector<Cell>& speedup_cells) {
  const RowKey key = result.key.value_or(RowKey());
  const std::optional<Timing>& timing = result.timing;
  std::vector<Cell> cells{{"name", quote_csv_field(result.name)},
                          {"lab", quote_csv_field(key.lab)},
                          {"problem", quote_csv_field(key.problem)},
                          {"variant", quote_csv_field(key.variant)},
                          {"dtype", quote_csv_field(key.dtype)},
                          {"input", quote_csv_field(key.input)},
                          {"size", format_integer(result.key.has_value(), key.size)},
                          {"runs_on", quote_csv_field(result.runs_on)},
                          {"verified", result.error.empty() ? "TRUE" : "FALSE"},
                          {"samples", timing ? fmt::to_string(timing->sample_count) : ""},
                          {"time_us", timing ? format_decimal(timing->microseconds) : ""},
                          {"time_with_transfers_us", format_decimal(result.time_with_transfers)},
                          {"bytes_per_second", format_decimal(result.bytes_per_second)},
                          {"ceiling_fraction", format_decimal(result.ceiling_fraction)}};
  const auto append_counter_cells = [&](bool selects_depth_counters) {
    for (const Counter counter : kCounters.list_values()) {
      if (is_depth_counter(counter) != selects_depth_counters) continue;
      const auto value = result.counts.value_or(CounterValues())[std::to_underlying(counter)];
      cells.push_back({std::string(kCounters.get_name(counter)), format_integer(value.has_value(), value.value_or(0))});
    }
  };
  append_counter_cells(false);
  cells.insert(cells.end(),
               {{"message", quote_csv_field(result.error + result.warning)},
                {"date", quote_csv_field(run.date)},
                {"commit", quote_csv_field(run.commit)},
                {"gpu", quote_csv_field(run.gpu)},
                {"cpu", quote_csv_field(run.cpu)},
                {"file", quote_csv_field(run.path.string())},
                {"emulator_engine", result.is_emulated() ? quote_csv_field(std::string(run.get_engine_name())) : ""},
                {"time_with_pinned_transfers_us", format_decimal(result.time_with_pinned_transfers)},
                {"flop_count", format_integer(result.workload.flop_count > 0, result.workload.flop_count)}});
  cells.append_range(speedup_cells);
  append_counter_cells(true);  // They come last, because scripts may select the other columns by index.
  return cells;
}

void append_line(const std::vector<Cell>& cells, auto Cell::* member, std::string& csv) {
  for (const Cell& cell : cells) csv.append(cell.*member).append(&cell == &cells.back() ? kCsvLineEnd : ",");
}

}  // namespace

std::string to_csv(std::span<const Run> runs) {
  std::string csv(kUtf8ByteOrderMark);
  const std::vector<Cell> empty_speedup_cells = make_speedup_cells({}, {});
  append_line(make_cells({}, {}, empty_speedup_cells), &Cell::column, csv);
  for (const Run& run : runs) {
    const std::map<std::string, std::vector<Cell>> speedup_cells = make_speedup_cells(run);
    for (const Result& result : run.results) {
      const auto entry = result.timing ? speedup_cells.find(result.name) : speedup_cells.end();
      append_line(make_cells(run, result, entry != speedup_cells.end() ? entry->second : empty_speedup_cells),
                  &Cell::value, csv);
    }
  }
  return csv;
}

}  // namespace reports
