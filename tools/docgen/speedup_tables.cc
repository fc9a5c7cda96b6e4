#include "tools/docgen/speedup_tables.h"

#include <fmt/format.h>

#include <functional>
#include <span>
#include <vector>

#include "reports/break_even.h"
#include "reports/format.h"
#include "tools/docgen/formatting.h"

namespace docgen {
namespace {

using reports::CpuBaseline;
using reports::TransferMode;
using SpeedupPoints = std::span<const reports::SpeedupPoint>;

// Formats the speedup at the maximum size of `points`, which must not be empty.
std::string format_last_speedup(SpeedupPoints points) { return format_number(points.back().speedup) + 'x'; }

// Returns the name of the CPU variant that is `baseline` at the maximum size of `series`.
std::string format_baseline_variant(std::span<const reports::Summary> series, CpuBaseline baseline) {
  const auto points = reports::compute_gpu_speedups(series, baseline, TransferMode::kNone);
  return points.empty() ? "" : format_inline_code(points.back().baseline_variant);
}

std::string format_problem_table(Baselines& baselines, const StringList& queries,
                                 const std::function<std::string(SpeedupPoints)>& format_cell) {
  std::vector<StringList> table{{"Problem", "Best CPU variant"}};
  for (const char* baseline : {"`cpu`", "best"}) {
    for (const std::string_view mode : reports::kTransferModeLabels.names) {
      table.back().push_back(fmt::format("vs {}, {}", baseline, mode));
    }
  }
  for (const std::string& query : queries) {
    const std::vector<reports::Summary> series = baselines.find_series(query);
    if (series.empty()) continue;
    table.push_back({get_problem_name(series.front()), format_baseline_variant(series, CpuBaseline::kBest)});
    for (const CpuBaseline baseline : reports::kCpuBaselines.list_values()) {
      for (const TransferMode mode : reports::kTransferModes.list_values()) {
        const auto points = reports::compute_gpu_speedups(series, baseline, mode);
        table.back().push_back(points.empty() ? "" : format_cell(points));
      }
    }
  }
  return format_markdown_table(remove_empty_columns(table));
}

}  // namespace

std::string format_break_even(Baselines& baselines, const std::string& query, CpuBaseline baseline, TransferMode mode) {
  return reports::format_winning_sizes(reports::compute_gpu_speedups(baselines.find_series(query), baseline, mode));
}

std::string format_break_even_grid(Baselines& baselines, const std::string& query) {
  const std::vector<reports::Summary> series = baselines.find_series(query);
  std::vector<StringList> table{{"The GPU is faster than"}};
  for (const std::string_view mode : reports::kTransferModeLabels.names)
    table.back().push_back(fmt::format("with {}", mode));
  for (const CpuBaseline baseline : reports::list_cpu_baselines(series)) {
    table.push_back(
        {fmt::format("the {}, {}", baseline == CpuBaseline::kBest ? "best CPU variant recorded" : "naive loop",
                     format_baseline_variant(series, baseline))});
    for (const TransferMode mode : reports::kTransferModes.list_values()) {
      const auto points = reports::compute_gpu_speedups(series, baseline, mode);
      table.back().push_back(points.empty()
                                 ? ""
                                 : fmt::format("{} ({} at {})", reports::format_winning_sizes(points),
                                               format_last_speedup(points), reports::format_size(points.back().size)));
    }
  }
  return format_markdown_table(remove_empty_columns(table), "---");
}

std::string format_break_even_sizes(Baselines& baselines, const StringList& queries) {
  return format_problem_table(baselines, queries, reports::format_winning_sizes);
}

std::string format_gpu_speedups(Baselines& baselines, const StringList& queries) {
  return format_problem_table(baselines, queries, format_last_speedup);
}

}  // namespace docgen
