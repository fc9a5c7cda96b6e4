#include "cli/history_command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "reports/history/present.h"
#include "support/errors.h"

namespace cli {
namespace {

void retain_problems(std::vector<reports::Run>& runs, const std::vector<std::string>& problem_names) {
  for (reports::Run& run : runs) {
    std::erase_if(run.results, [&](const reports::Result& result) {
      return !result.key || !std::ranges::contains(problem_names, result.key->lab + '/' + result.key->problem);
    });
  }
  std::erase_if(runs, [](const reports::Run& run) { return run.results.empty(); });
  if (!runs.empty()) return;
  throw support::UsageError(
      fmt::format("found no report of {}; run it first, or also give the directory of its reports",
                  fmt::join(problem_names, " or ")));
}

}  // namespace

void print_history(const std::vector<std::filesystem::path>& paths, const std::vector<std::string>& problem_names,
                   const GateOptions& options) {
  reports::Store store = read_reports(paths);
  if (!problem_names.empty()) retain_problems(store.runs, problem_names);
  for (const reports::Run& run : store.runs) {
    if (run.timestamp || run.date.empty()) continue;
    std::cerr << fmt::format("primlab: the date {:?} in {:?} has an unknown format; the report is ordered first\n",
                             run.date, run.path.string());
  }
  const std::vector<reports::Series> history = reports::analyze_history(store.runs, options.policy);
  if (options.output_format == OutputFormat::kTable) {
    std::cout << reports::to_table(store.runs, history);
    return;
  }
  reports::Json json = reports::to_json(store.runs, history);
  json["unreadable"] = store.read_errors;
  std::cout << reports::to_json_line(json) << '\n';
}

}  // namespace cli
