#include "tools/docgen/library_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <ranges>

#include "reports/format.h"
#include "tools/docgen/formatting.h"
#include "tools/docgen/tables.h"

namespace docgen {
namespace {

std::string format_case(const reports::RowKey& key) {
  return fmt::format("{} {}, {}", key.dtype, key.input, reports::format_size(key.size));
}

double compute_geometric_mean(const std::vector<double>& values) {
  const double log_sum =
      std::transform_reduce(values.begin(), values.end(), 0.0, std::plus{}, [](double x) { return std::log(x); });
  return std::exp(log_sum / static_cast<double>(values.size()));
}

// The rows of one case that the library's tables compare.
struct PeerComparison {
  const reports::Summary* prim = nullptr;
  const reports::Summary* cub = nullptr;
  const reports::Summary* faster_composition = nullptr;  // The fastest other CUB variant, if it is faster than `cub`.
};

// Returns a comparison for each case of `report` that has rows of both roles. A role's row is the variant with the
// role's own name, or else the first one.
std::vector<PeerComparison> list_peer_comparisons(const Baseline& report) {
  const auto is_same_case = [](const reports::Summary& left, const reports::Summary& right) {
    return get_problem_name(left) == get_problem_name(right) && format_case(left.key) == format_case(right.key);
  };
  std::vector<PeerComparison> comparisons;
  for (const auto case_rows : report.rows | std::views::chunk_by(is_same_case)) {
    PeerComparison comparison;
    const reports::Summary* fastest_cub = nullptr;
    for (const reports::Summary& row : case_rows) {
      const bool is_cub = row.role == reports::VariantRole::kCub;
      if (row.key.variant == "prim" || (row.role == reports::VariantRole::kPrim && !comparison.prim))
        comparison.prim = &row;
      if (row.key.variant == "cub" || (is_cub && !comparison.cub)) comparison.cub = &row;
      if (is_cub && (!fastest_cub || row.time < fastest_cub->time)) fastest_cub = &row;
    }
    if (fastest_cub != comparison.cub) comparison.faster_composition = fastest_cub;
    if (comparison.prim && comparison.cub) comparisons.push_back(comparison);
  }
  return comparisons;
}

}  // namespace

std::string format_library_table(Baselines& baselines, const std::string& report_name) {
  std::vector<StringList> table{
      {"Problem", "`cub`", "`prim`", "`prim`'s speedup over `cub`", "`prim`'s fraction of the ceiling"}};
  for (const std::string& problem : list_problems(baselines.load_report(report_name))) {
    const std::string query = fmt::format("{}: {}", report_name, problem);
    if (baselines.select_recorded_variants(query, {"cub?", "prim?"}).size() < 2) continue;
    const reports::Summary& cub = baselines.find_timed_row(query + " cub");
    const reports::Summary& prim = baselines.find_timed_row(query + " prim");
    table.push_back({problem, format_duration(cub.time), format_duration(prim.time), format_speedup(prim, cub),
                     format_ceiling_fraction(prim)});
  }
  return format_markdown_table(table);
}

std::string format_cases_table(Baselines& baselines, const StringList& case_queries) {
  std::vector<StringList> table{{"Case", "`cub`", "`prim`", "`prim`'s speedup over `cub`"}};
  for (const std::string& query : case_queries) {
    const reports::Summary& cub = baselines.find_timed_row(query + " cub");
    const reports::Summary& prim = baselines.find_timed_row(query + " prim");
    table.push_back({get_problem_name(prim) + ", " + format_case(prim.key), format_duration(cub.time),
                     format_duration(prim.time), format_speedup(prim, cub)});
  }
  return format_markdown_table(table);
}

std::string format_mean_speedup(Baselines& baselines, const StringList& case_queries) {
  std::vector<double> speedups;
  for (const std::string& query : case_queries) {
    speedups.push_back(baselines.find_timed_row(query + " cub").time / baselines.find_timed_row(query + " prim").time);
  }
  return format_speedup(compute_geometric_mean(speedups));
}

std::string format_sweep_table(Baselines& baselines, const StringList& report_names) {
  struct SpeedupStatistics {
    std::vector<double> speedups;
    double min_speedup = std::numeric_limits<double>::infinity();
    std::string min_speedup_case;
  };
  std::map<std::string, SpeedupStatistics> statistics_by_problem;
  for (const std::string& name : report_names) {
    for (const PeerComparison& comparison : list_peer_comparisons(baselines.load_report(name))) {
      SpeedupStatistics& statistics = statistics_by_problem[get_problem_name(*comparison.prim)];
      statistics.speedups.push_back(comparison.cub->time / comparison.prim->time);
      if (statistics.speedups.back() >= statistics.min_speedup) continue;
      statistics.min_speedup = statistics.speedups.back();
      statistics.min_speedup_case = format_case(comparison.prim->key);
    }
  }

  std::vector<StringList> table{{"Problem", "Cases", "Geometric mean", "Below 0.9x", "Minimum", "Case of the minimum"}};
  for (const auto& [problem, statistics] : statistics_by_problem) {
    const auto slow_case_count =
        std::ranges::count_if(statistics.speedups, [](double speedup) { return speedup < 0.9; });
    table.push_back({problem, fmt::to_string(statistics.speedups.size()),
                     format_speedup(compute_geometric_mean(statistics.speedups)), fmt::to_string(slow_case_count),
                     format_speedup(statistics.min_speedup), statistics.min_speedup_case});
  }
  return format_markdown_table(table);
}

std::string format_peers_table(Baselines& baselines, const StringList& report_names) {
  std::vector<StringList> table{{"Case", "`cub`", "`prim`", "`prim`'s speedup over `cub`",
                                 "`prim`'s fraction of the ceiling",
                                 "A faster composition, and `prim`'s speedup over it"}};
  for (const std::string& name : report_names) {
    for (const auto& [prim, cub, composition] : list_peer_comparisons(baselines.load_report(name))) {
      table.push_back({get_problem_name(*prim) + ", " + format_case(prim->key), format_duration(cub->time),
                       format_duration(prim->time), format_speedup(*prim, *cub), format_ceiling_fraction(*prim),
                       composition == nullptr
                           ? ""
                           : fmt::format("`{}` {}, {}", composition->key.variant, format_duration(composition->time),
                                         format_speedup(*prim, *composition))});
    }
  }
  return format_markdown_table(remove_empty_columns(table));
}

}  // namespace docgen
