#include "tools/docgen/baselines.h"

#include <fmt/format.h>

#include <algorithm>

#include "reports/format.h"
#include "reports/speedup.h"
#include "support/errors.h"
#include "support/read_file.h"

namespace docgen {
namespace {

Baseline read_baseline(const std::filesystem::path& path) {
  const auto report = reports::Json::parse(support::read_file(path));
  Baseline baseline{.context = report.at("context")};
  for (const char* section : {"benchmarks", "emulated"}) {
    for (const reports::Summary& row : reports::summarize_rows(report.at(section))) {
      if (row.verified()) baseline.rows.push_back(row);
    }
  }
  return baseline;
}

struct Query {
  std::string report_name;
  StringList words;
  bool selects_best_cpu;
};

Query parse_query(std::string text, const std::string& default_report_name) {
  std::erase(text, '?');
  const std::size_t colon_index = text.find(':');
  const bool has_report_name = colon_index != std::string::npos;
  StringList words = split_string(has_report_name ? text.substr(colon_index + 1) : text, ' ');
  const bool selects_best_cpu = std::erase(words, "best-cpu") > 0;
  return {has_report_name ? text.substr(0, colon_index) : default_report_name, std::move(words), selects_best_cpu};
}

bool is_best_cpu_row(const reports::Summary& row, const std::vector<reports::Summary>& rows) {
  const std::vector case_rows(std::from_range, std::views::filter(rows, [&](const reports::Summary& other) {
                                return other.key.is_same_case(row.key);
                              }));
  const reports::Summary* const best_row =
      reports::find_cpu_baseline(case_rows, row.key.size, reports::CpuBaseline::kBest);
  return best_row != nullptr && best_row->key == row.key;
}

bool matches_query(const reports::RowKey& key, const StringList& query_words) {
  if (key.input != "uniform" && !std::ranges::contains(query_words, key.input)) return false;
  return std::ranges::all_of(query_words, [&](const std::string& word) {
    return word.empty() || word == key.problem || word == key.lab + '/' + key.problem || word == key.variant ||
           word == key.dtype || word == key.input || word == reports::format_size(key.size);
  });
}

}  // namespace

StringList Baselines::list_reports() const {
  StringList names;
  for (const std::filesystem::path& path : std::filesystem::recursive_directory_iterator(directory_)) {
    if (path.extension() == ".json") names.push_back(path.lexically_relative(directory_).replace_extension());
  }
  return names;
}

const Baseline& Baselines::load_report(const std::string& name) {
  if (!loaded_reports_.contains(name)) loaded_reports_.emplace(name, read_baseline(directory_ / (name + ".json")));
  return loaded_reports_.at(name);
}

const reports::Summary& Baselines::find_timed_row(const std::string& query) {
  const reports::Summary& row = find_row(query, kDefaultReport);
  if (!row.was_timed()) throw support::UsageError(fmt::format("row \"{}\" was emulated, and has no time", query));
  return row;
}

const reports::Summary& Baselines::find_emulated_row(const std::string& query) {
  const reports::Summary& row = find_row(query, "emulator");
  if (row.was_timed()) throw support::UsageError(fmt::format("row \"{}\" was timed, and has no counts", query));
  return row;
}

StringList Baselines::select_recorded_variants(const std::string& query, const StringList& variants,
                                               const std::string& default_report_name) {
  StringList selected_variants;
  for (const std::string& variant : variants) {
    const std::string row_query = fmt::format("{} {}", query, variant);
    if (row_query.contains('?') && find_rows(row_query, default_report_name).empty()) continue;
    std::erase(selected_variants.emplace_back(variant), '?');
  }
  return selected_variants;
}

std::vector<reports::Summary> Baselines::find_series(const std::string& query) {
  std::vector<reports::Summary> rows;
  for (const char* report_name : {"h100-sweep", kDefaultReport}) {
    for (const reports::Summary* row : find_rows(query, report_name)) rows.push_back(*row);
  }
  const std::size_t series_count = reports::group_by_series(rows).size();
  if (series_count == 1 || (rows.empty() && query.contains('?'))) return rows;
  throw support::UsageError(fmt::format("query \"{}\" matches {} series; expected exactly one", query, series_count));
}

std::vector<const reports::Summary*> Baselines::find_rows(const std::string& query,
                                                          const std::string& default_report_name) {
  const Query parsed_query = parse_query(query, default_report_name);
  std::vector<const reports::Summary*> matches;
  const std::vector<reports::Summary>& rows = load_report(parsed_query.report_name).rows;
  for (const reports::Summary& row : rows) {
    if (matches_query(row.key, parsed_query.words) && (!parsed_query.selects_best_cpu || is_best_cpu_row(row, rows))) {
      matches.push_back(&row);
    }
  }
  return matches;
}

const reports::Summary& Baselines::find_row(const std::string& query, const std::string& default_report_name) {
  const std::vector<const reports::Summary*> matches = find_rows(query, default_report_name);
  if (matches.size() != 1) {
    throw support::UsageError(fmt::format("query \"{}\" matches {} verified rows of {}.json; expected exactly one",
                                          query, matches.size(), parse_query(query, default_report_name).report_name));
  }
  return *matches.front();
}

}  // namespace docgen
