#include "executor/program_report.h"

#include <fmt/format.h>

#include <map>

#include "bench/harness/emulation.h"

namespace executor {
namespace {

using reports::Json;

// No C++ function has this name.
constexpr const char* kWholeProgramName = "whole program";

Json make_counted_row(const std::string& name, const emulator::Counts& counts) {
  Json row = {{"name", name}, {"runs_on", "emulator"}, {"verified", true}};
  row.update(Json(bench::sum_counts(counts)));
  return row;
}

std::map<std::string, emulator::Counts> split_counts_by_kernel(const emulator::Counts& counts) {
  std::map<std::string, emulator::Counts> counts_by_kernel;
  for (const auto& entry : counts.launches_by_kernel) counts_by_kernel[entry.first].launches_by_kernel.insert(entry);
  for (const auto& entry : counts.sites) counts_by_kernel[entry.first.kernel].sites.insert(entry);
  return counts_by_kernel;
}

Json make_program_counts_json(const emulator::Counts& counts) {
  const auto find_line = [](emulator::Site site) {
    return emulator::find_source_line(site, [](std::string_view) { return true; });
  };
  Json json = bench::sum_counts(counts);
  json["lines"] = Json::array();
  for (const auto& [kernel, kernel_counts] : split_counts_by_kernel(counts)) {
    for (const bench::LineCounts& line : bench::sum_counts_by_line(kernel_counts, find_line)) {
      json["lines"].emplace_back(Json{{"kernel", kernel}}).update(Json(line));
    }
  }
  return json;
}

// Returns why the counts of `outcome` do not describe a correct and complete run, or "" if they do.
std::string describe_failure(const ProgramOutcome& outcome) {
  if (!outcome.findings.empty()) {
    const checker::Finding& finding = outcome.findings.front();
    return fmt::format("{}: {}", support::kFindingKinds.get_name(finding.kind), finding.message);
  }
  if (outcome.exit_status != 0) return fmt::format("the program exited with status {}", outcome.exit_status);
  return outcome.counts ? "" : "the program exited without running its exit handlers, so it has no counts";
}

}  // namespace

std::string format_program_report(const ProgramOutcome& outcome, const Json& context) {
  Json rows = Json::array();
  if (const std::string failure = describe_failure(outcome); !failure.empty()) {
    rows.push_back(
        {{"name", kWholeProgramName}, {"runs_on", "emulator"}, {"verified", false}, {"error_message", failure}});
  } else if (outcome.counts) {
    rows.push_back(make_counted_row(kWholeProgramName, *outcome.counts));
    for (const auto& [kernel, counts] : split_counts_by_kernel(*outcome.counts)) {
      rows.push_back(make_counted_row(kernel, counts));
    }
  }
  const bool has_failed_by_itself = outcome.findings.empty() && outcome.exit_status != 0;
  const checker::Verdict verdict =
      has_failed_by_itself ? checker::Verdict::kFailed : checker::get_verdict(outcome.findings);
  const Json report = {{"verdict", checker::kVerdicts.get_name(verdict)},
                       {"exit_status", outcome.exit_status},
                       {"findings", outcome.findings},
                       {"notes", outcome.notes},
                       {"checked", outcome.checked},
                       {"counts", outcome.counts ? make_program_counts_json(*outcome.counts) : Json()},
                       {"context", context},
                       {"benchmarks", Json::array()},
                       {"emulated", rows},
                       {"skipped", Json::array()}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace executor
