#include "reports/page/report_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "reports/counter.h"
#include "reports/gate/present.h"
#include "reports/history/present.h"
#include "reports/page/speedup_data.h"
#include "reports/store/programs.h"
#include "reports/store/result_summary.h"

namespace reports {
namespace {

struct CaseResult {
  std::string name;  // Qualified with the program if several programs use the name.
  const Result* result;
  std::size_t run_index;  // An index into the data's "runs" array.
};

// The newest result of each case on one machine, in the order in which the cases first occur.
struct MachineResults {
  const Run* newest_run;
  std::vector<CaseResult> cases;
  std::map<std::pair<std::string, bool>, std::size_t> index_by_case;
};

// Groups the results of `runs` by GPU and CPU model, with the machine of the newest run first. `first_run_index` is the
// index of `runs[0]` in the data's "runs" array.
std::vector<MachineResults> group_by_machine(std::span<const Run> runs, std::size_t first_run_index) {
  const std::vector<std::string_view> programs = list_program_names(runs);
  const std::set<std::string_view> ambiguous_names = find_ambiguous_names(runs, programs);
  std::vector<MachineResults> machines;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index];
    auto machine = std::ranges::find_if(machines, [&](const MachineResults& candidate) {
      return candidate.newest_run->gpu == run.gpu && candidate.newest_run->cpu == run.cpu;
    });
    if (machine == machines.end()) machine = machines.emplace(machine);
    machine->newest_run = &run;
    for (const Result& result : run.results) {
      const std::string name = qualify_name(result.name, programs[index], ambiguous_names);
      const auto [entry, is_new] =
          machine->index_by_case.try_emplace({name, result.is_emulated()}, machine->cases.size());
      (is_new ? machine->cases.emplace_back() : machine->cases[entry->second]) = {name, &result,
                                                                                  first_run_index + index};
    }
  }
  std::ranges::sort(machines, std::greater{}, &MachineResults::newest_run);
  return machines;
}

Json serialize_result(const CaseResult& case_result) {
  const Result& result = *case_result.result;
  Json row{{"name", case_result.name}, {"runs_on", result.runs_on}, {"run_index", case_result.run_index}};
  const auto add_optional_field = [&](const char* field, const std::optional<double>& value) {
    if (value) row[field] = *value;
  };
  if (result.key) {
    add_row_key(row, *result.key);
    row["role"] = kVariantRoles.get_name(result.role);
  }
  if (result.timing) row["time"] = result.timing->microseconds;
  add_optional_field("bandwidth", result.bytes_per_second);
  add_optional_field("ceiling_fraction", result.ceiling_fraction);
  add_optional_field("time_with_transfers", result.time_with_transfers);
  add_optional_field("time_with_pinned_transfers", result.time_with_pinned_transfers);
  if (result.is_compute_bound) row["is_compute_bound"] = true;
  if (result.cpu_bandwidth) {
    row["one_core_bandwidth"] = result.cpu_bandwidth->one_core;
    row["all_core_bandwidth"] = result.cpu_bandwidth->all_cores;
  }
  if (result.counts) {
    for (const Counter counter : kCounters.list_values()) {
      if (const auto value = (*result.counts)[std::to_underlying(counter)]) row[kCounters.get_name(counter)] = *value;
    }
  }
  if (!result.error.empty()) row["error"] = result.error;
  if (!result.warning.empty()) row["warning"] = result.warning;
  return row;
}

// The timed results of one problem, element type and input on one machine.
struct Panel {
  std::string problem_name;
  std::vector<Summary> series;
  Json rows = Json::array();
};

// Appends `machine` to data["machines"], and its results to data["problems"] and data["other_cases"].
void add_machine(const MachineResults& machine, bool is_baseline, Json& data) {
  const std::size_t machine_index = data["machines"].size();
  std::vector<Panel> panels;
  std::map<std::tuple<std::string, std::string, std::string>, std::size_t> panel_indices;
  std::set<std::size_t> displayed_run_indices;
  for (const CaseResult& case_result : machine.cases) {
    const Result& result = *case_result.result;
    const std::string problem_name = result.key ? result.key->lab + '/' + result.key->problem : "";
    if (is_baseline && !data["problems"].contains(problem_name)) continue;
    displayed_run_indices.insert(case_result.run_index);
    const Json row = serialize_result(case_result);
    if (!result.key) {
      data["other_cases"].push_back(row);
      continue;
    }
    Json& problem = data["problems"][problem_name];
    if (problem.is_null()) {
      problem = {{"panels", Json::array()}, {"emulated_rows", Json::array()}, {"failed_rows", Json::array()}};
    }
    if (result.counts) problem["emulated_rows"].push_back(row);
    if (!result.error.empty() && !is_baseline) problem["failed_rows"].push_back(row);
    if (!result.timing) continue;
    const auto [entry, is_new] =
        panel_indices.try_emplace({problem_name, result.key->dtype, result.key->input}, panels.size());
    if (is_new) panels.push_back({.problem_name = problem_name});
    panels[entry->second].series.push_back(summarize_result(result));
    panels[entry->second].rows.push_back(row);
  }
  for (const Panel& panel : panels) {
    Json json{{"machine_index", machine_index}, {"rows", panel.rows}};
    json.update(serialize_panel_speedups(panel.series, machine.newest_run->gpu.empty() ? &kRecordedGpu : nullptr));
    data["problems"][panel.problem_name]["panels"].push_back(std::move(json));
  }
  data["machines"].push_back({{"is_baseline", is_baseline},
                              {"gpu", machine.newest_run->gpu},
                              {"cpu", machine.newest_run->cpu},
                              {"run_indices", displayed_run_indices}});
}

// Appends `runs` to data["runs"], and adds their machines. A run is named by its file name, or by its path if another
// of `runs` has the same file name.
void add_runs(std::span<const Run> runs, bool is_baseline, Json& data) {
  const std::size_t first_run_index = data["runs"].size();
  std::multiset<std::string> file_names;
  for (const Run& run : runs) file_names.insert(run.path.filename().string());
  for (const Run& run : runs) {
    const std::string file_name = run.path.filename().string();
    data["runs"].push_back({{"name", file_names.count(file_name) == 1 ? file_name : run.path.string()},
                            {"date", run.date},
                            {"short_commit", run.commit.empty() ? "" : run.format_revision()},
                            {"gpu", run.gpu},
                            {"cpu", run.cpu},
                            {"emulator_engine", run.get_engine_name()},
                            {"is_complete", run.complete},
                            {"is_baseline", is_baseline},
                            {"case_count", run.results.size()}});
  }
  for (const MachineResults& machine : group_by_machine(runs, first_run_index)) {
    if (!is_baseline || !machine.newest_run->gpu.empty()) add_machine(machine, is_baseline, data);
  }
}

// Returns `problems` in the order of the keys of `descriptions`, followed by the problems that have no description.
Json sort_problems(Json problems, const Json& descriptions) {
  Json sorted_problems = Json::object();
  for (const auto& [name, description] : descriptions.items()) {
    if (problems.contains(name)) sorted_problems[name] = nullptr;
  }
  for (const auto& [name, problem] : problems.items()) sorted_problems[name] = std::move(problem);
  return sorted_problems;
}

// Serializes `comparison`. As in the `compare` command, it cannot pass if `unreadable_file_count` is nonzero.
Json serialize_comparison(Comparison comparison, std::size_t unreadable_file_count) {
  if (unreadable_file_count > 0) {
    comparison.inconclusive_reasons.push_back(fmt::format("{} of the files could not be read.", unreadable_file_count));
  }
  Json json = to_display_json(comparison);
  json["has_passed"] = !comparison.has_regression() && !comparison.is_inconclusive();
  return json;
}

}  // namespace

bool needs_baseline(std::span<const Run> runs) {
  std::set<std::string_view> processors;
  for (const Run& run : runs) {
    for (const Result& result : run.results) processors.insert(result.runs_on);
  }
  return processors.contains("emulator") && !processors.contains("gpu");
}

Json build_report_data(const HtmlReportInput& input, std::span<const Run> baseline_runs) {
  const std::vector<Run>& runs = input.store.runs;
  Json data{{"read_errors", input.store.read_errors},
            {"descriptions", input.descriptions},
            {"runs", Json::array()},
            {"machines", Json::array()},
            {"problems", Json::object()},
            {"other_cases", Json::array()},
            {"comparison_explanation", input.comparison.explanation}};
  add_runs(runs, /*is_baseline=*/false, data);
  add_runs(baseline_runs, /*is_baseline=*/true, data);
  data["problems"] = sort_problems(std::move(data["problems"]), input.descriptions);
  if (input.comparison.result) {
    data["comparison"] = serialize_comparison(*input.comparison.result, input.store.read_errors.size());
  }
  std::vector<Series> history = analyze_history(runs, input.policy);
  std::erase_if(history, [](const Series& series) { return series.points.size() < 2; });
  if (!history.empty()) data["history"] = to_json(runs, history);
  return data;
}

}  // namespace reports
