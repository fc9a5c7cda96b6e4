#include "tools/docgen/tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "reports/format.h"
#include "reports/speedup.h"
#include "tools/docgen/formatting.h"

namespace docgen {
namespace {

constexpr std::array kOverviewVariants{"cpu",    "cpu-parallel", "cpu-simd", "cpu-simd-parallel",
                                       "kernel", "thrust",       "cub",      "prim"};

}  // namespace

std::string format_times_table(Baselines& baselines, const std::string& query, const StringList& variants) {
  std::vector<StringList> table{{"Timed", "time", "GB/s", "ceiling"}};
  for (const std::string& variant : baselines.select_recorded_variants(query, variants)) {
    const reports::Summary& row = baselines.find_timed_row(fmt::format("{} {}", query, variant));
    table.push_back({format_inline_code(variant), format_duration(row.time), format_number(row.bytes_per_second / 1e9),
                     row.ceiling_fraction ? format_ceiling_fraction(row) : ""});
  }
  return format_markdown_table(table);
}

std::string format_steps_table(Baselines& baselines, const std::string& query, const StringList& variants) {
  const auto get_time = [&](const std::string& name) {
    return baselines.find_timed_row(fmt::format("{} {}", query, name)).time;
  };
  const StringList steps = baselines.select_recorded_variants(query, variants);
  std::vector<StringList> table{{"Step", "time", "fraction of the best speed"}};
  for (const std::string& variant : steps) {
    const double min_time = get_time(std::ranges::min(steps, {}, get_time));
    table.push_back({format_inline_code(variant), format_duration(get_time(variant)),
                     format_percent(min_time / get_time(variant))});
  }
  return format_markdown_table(table);
}

std::string format_counts_table(Baselines& baselines, const std::string& query, const StringList& variants,
                                const StringList& columns) {
  std::vector<StringList> table{{"Emulated"}};
  for (const std::string& column : columns) table.back().push_back(column);
  for (const std::string& variant : baselines.select_recorded_variants(query, variants, "emulator")) {
    const reports::Summary& row = baselines.find_emulated_row(fmt::format("{} {}", query, variant));
    table.push_back({format_inline_code(variant)});
    for (const std::string& column : columns) table.back().push_back(format_count(row, column));
  }
  return format_markdown_table(table);
}

std::string format_time_grid(Baselines& baselines, const std::string& query, const StringList& row_words,
                             const StringList& column_words) {
  std::vector<StringList> table{{"Time"}};
  for (const std::string& column : column_words) table.back().push_back(format_inline_code(column));
  for (const std::string& row : row_words) {
    table.push_back({format_inline_code(row)});
    for (const std::string& column : column_words) {
      table.back().push_back(
          format_duration(baselines.find_timed_row(fmt::format("{} {} {}", query, row, column)).time));
    }
  }
  return format_markdown_table(table);
}

StringList list_problems(const Baseline& report) {
  StringList problems;
  for (const reports::Summary& row : report.rows) {
    if (!std::ranges::contains(problems, get_problem_name(row))) problems.push_back(get_problem_name(row));
  }
  return problems;
}

std::string format_overview_table(Baselines& baselines, const std::string& report_name, const StringList& problems) {
  std::vector<StringList> table{{"Problem"}};
  for (const char* variant : kOverviewVariants) table.back().push_back(format_inline_code(variant));
  table.back().emplace_back("`prim` with transfers");
  for (const std::string& problem : problems) {
    const std::string query = fmt::format("{}: {}", report_name, problem);
    const auto format_time = [&](const std::string& variant, reports::TransferMode mode) {
      if (baselines.select_recorded_variants(query, {variant + '?'}).empty()) return std::string();
      return format_duration(
          reports::get_time(baselines.find_timed_row(fmt::format("{} {}", query, variant)), mode).value());
    };
    table.push_back({get_problem_name(baselines.find_timed_row(query + " best-cpu"))});
    for (const char* variant : kOverviewVariants)
      table.back().push_back(format_time(variant, reports::TransferMode::kNone));
    table.back().push_back(format_time("prim", reports::TransferMode::kPageable));
  }
  return format_markdown_table(remove_empty_columns(table));
}

std::string format_other_variants_table(const Baseline& report) {
  std::vector<StringList> table{{"Problem", "Variants"}};
  for (const std::string& problem : list_problems(report)) {
    StringList variant_times;
    for (const reports::Summary& row : report.rows) {
      if (get_problem_name(row) != problem || std::ranges::contains(kOverviewVariants, row.key.variant)) continue;
      variant_times.push_back(fmt::format("`{}` {}", row.key.variant, format_duration(row.time)));
    }
    if (!variant_times.empty()) table.push_back({problem, fmt::to_string(fmt::join(variant_times, ", "))});
  }
  return format_markdown_table(table, "---");
}

}  // namespace docgen
