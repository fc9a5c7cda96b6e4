#include "reports/gate/case_matching.h"

#include <set>
#include <string_view>
#include <utility>

#include "reports/store/programs.h"

namespace reports {
namespace {

void add_result(const Result& result, const Run& run, CaseSamples& samples) {
  ++samples.process_count;
  if (!result.error.empty()) ++samples.failure_count;
  if (samples.first_error.empty()) samples.first_error = result.error;
  if (samples.first_warning.empty()) samples.first_warning = result.warning;
  if (result.timing) samples.timings.push_back(*result.timing);
  if (result.counts) samples.counts_by_engine[run.get_engine_name()][run.seed] = *result.counts;
}

// Returns the program identifier of each old run and of each new run. Relative paths also distinguish executables with
// the same file name, but they can be paired only if both sides have the same directory layout.
auto identify_programs(std::span<const Run> old_runs, std::span<const Run> new_runs) {
  const std::vector<std::string_view> old_paths = list_relative_program_paths(old_runs);
  const std::vector<std::string_view> new_paths = list_relative_program_paths(new_runs);
  if (std::set(std::from_range, old_paths) == std::set(std::from_range, new_paths)) {
    return std::pair(old_paths, new_paths);
  }
  return std::pair(list_program_names(old_runs), list_program_names(new_runs));
}

}  // namespace

std::vector<MatchedCase> match_cases(std::span<const Run> old_runs, std::span<const Run> new_runs) {
  const auto [old_programs, new_programs] = identify_programs(old_runs, new_runs);
  std::set<std::string_view> ambiguous_names = find_ambiguous_names(old_runs, old_programs);
  ambiguous_names.merge(find_ambiguous_names(new_runs, new_programs));

  std::vector<MatchedCase> cases;
  std::map<std::pair<std::string, bool>, std::size_t> case_indices;
  const auto add_side = [&](std::span<const Run> runs, std::span<const std::string_view> programs,
                            CaseSamples MatchedCase::* side_samples) {
    for (std::size_t i = 0; i < runs.size(); ++i) {
      for (const Result& result : runs[i].results) {
        const std::string name = qualify_name(result.name, programs[i], ambiguous_names);
        const auto [entry, is_new] = case_indices.try_emplace({name, result.is_emulated()}, cases.size());
        if (is_new) cases.push_back({.name = name, .first_result = &result});
        add_result(result, runs[i], cases[entry->second].*side_samples);
      }
    }
  };
  add_side(old_runs, old_programs, &MatchedCase::old_samples);
  add_side(new_runs, new_programs, &MatchedCase::new_samples);
  return cases;
}

}  // namespace reports
