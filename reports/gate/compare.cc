#include "reports/gate/compare.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "reports/gate/case_matching.h"
#include "reports/store/text.h"

namespace reports {
namespace {

constexpr std::string_view kDifferentSeedsNote = "the seeds differ, and counts depend on the input";
constexpr std::string_view kDifferentEnginesNote = "the counts are from different emulator engines";

// Returns the most severe result among the engines and seeds that `old_samples` and `new_samples` share. Counters
// depend on both, so the verdict is Verdict::kNoisy if they share none.
ComparisonResult judge_emulated_case(const CaseSamples& old_samples, const CaseSamples& new_samples,
                                     const Policy& policy) {
  std::vector<ComparisonResult> results;
  ComparisonResult unmatched{.verdict = Verdict::kNoisy, .note = std::string(kDifferentEnginesNote)};
  for (const auto& [engine, old_counts_by_seed] : old_samples.counts_by_engine) {
    if (!new_samples.counts_by_engine.contains(engine)) continue;
    const CountsBySeed& new_counts_by_seed = new_samples.counts_by_engine.at(engine);
    for (const auto& [seed, old_counts] : old_counts_by_seed) {
      const auto match = new_counts_by_seed.find(seed);
      if (match != new_counts_by_seed.end()) results.push_back(judge_counts(old_counts, match->second, policy));
    }
    unmatched = judge_counts(old_counts_by_seed.begin()->second, new_counts_by_seed.begin()->second, policy);
    unmatched.verdict = Verdict::kNoisy;
    unmatched.note = kDifferentSeedsNote;
  }
  return results.empty() ? unmatched : std::ranges::min(results, {}, &ComparisonResult::verdict);
}

ComparisonResult judge_metrics(const MatchedCase& matched, const Policy& policy, double alpha) {
  const CaseSamples& old_samples = matched.old_samples;
  const CaseSamples& new_samples = matched.new_samples;
  if (!old_samples.counts_by_engine.empty() && !new_samples.counts_by_engine.empty()) {
    return judge_emulated_case(old_samples, new_samples, policy);
  }
  if (!matched.is_timed_on_both_sides()) return {.verdict = Verdict::kNoisy, .note = "a side has no time above 0"};
  ComparisonResult result = judge_times(old_samples.timings, new_samples.timings, policy, alpha);
  result.note = new_samples.first_warning.empty() ? old_samples.first_warning : new_samples.first_warning;
  return result;
}

bool fails_in_every_process(const CaseSamples& samples) { return samples.failure_count == samples.process_count; }

ComparisonResult judge_case(const MatchedCase& matched, const Policy& policy, double alpha) {
  const CaseSamples& old_samples = matched.old_samples;
  const CaseSamples& new_samples = matched.new_samples;
  if (new_samples.failure_count > 0) {
    const bool is_new_failure =
        old_samples.failure_count == 0 || (fails_in_every_process(new_samples) && !fails_in_every_process(old_samples));
    return {.verdict = is_new_failure ? Verdict::kBroken : Verdict::kFailing, .note = new_samples.first_error};
  }
  if (old_samples.process_count == 0) return {.verdict = Verdict::kAdded};
  if (new_samples.process_count == 0) return {.verdict = Verdict::kLost, .note = old_samples.first_error};
  ComparisonResult result = judge_metrics(matched, policy, alpha);
  // Keeps the verdict kSlower even if some old processes failed, so that an intermittent failure does not mask a
  // regression.
  if (old_samples.failure_count > 0 && result.verdict != Verdict::kSlower) return {.verdict = Verdict::kFixed};
  return result;
}

// Returns the distinct non-empty values of `field` in all the runs of `sides`.
std::set<std::string> collect_distinct_values(std::string Run::* field,
                                              std::initializer_list<std::span<const Run>> sides) {
  std::set<std::string> values;
  for (const std::span<const Run> runs : sides) {
    for (const Run& run : runs) values.insert(run.*field);
  }
  values.erase("");
  return values;
}

std::string describe_side(std::span<const Run> runs) {
  const Run& first_run = runs.front();
  std::vector<std::string> parts{first_run.path.string()};
  if (runs.size() > 1) parts = {first_run.path.parent_path().string(), format_count(runs.size(), "report")};
  const std::size_t commit_count = collect_distinct_values(&Run::commit, {runs}).size();
  if (commit_count > 1) parts.push_back(format_count(commit_count, "commit"));
  if (commit_count == 1 && !first_run.commit.empty()) parts.push_back("commit " + first_run.format_revision());
  if (!first_run.gpu.empty()) parts.push_back(first_run.gpu);
  return fmt::to_string(fmt::join(parts, ", "));
}

std::vector<std::string> collect_warnings(std::span<const Run> old_runs, std::span<const Run> new_runs) {
  std::vector<std::string> warnings;
  for (const auto& [field, label] : {std::pair(&Run::gpu, "GPUs"), std::pair(&Run::cpu, "CPUs")}) {
    const std::set<std::string> names = collect_distinct_values(field, {old_runs, new_runs});
    if (names.size() > 1) warnings.push_back(fmt::format("the {} differ: {}", label, fmt::join(names, ", ")));
  }
  for (const std::span<const Run> runs : {old_runs, new_runs}) {
    for (const Run& run : runs) {
      if (!run.complete) warnings.push_back("the report " + run.path.string() + " is incomplete");
    }
  }
  return warnings;
}

// Returns the number of unqualified names that belong both to a case that only the old side has and to a case that
// only the new side has.
std::size_t count_unpaired_names(std::span<const MatchedCase> cases) {
  std::set<std::string_view> old_only_names;
  for (const MatchedCase& matched : cases) {
    if (matched.new_samples.process_count == 0) old_only_names.insert(matched.first_result->name);
  }
  std::size_t unpaired_count = 0;
  for (const MatchedCase& matched : cases) {
    if (matched.old_samples.process_count == 0) unpaired_count += old_only_names.erase(matched.first_result->name);
  }
  return unpaired_count;
}

// Returns one sentence for each reason why `comparison` cannot show that there is no regression.
std::vector<std::string> list_inconclusive_reasons(const Comparison& comparison, std::span<const MatchedCase> cases,
                                                   std::span<const Run> old_runs, std::span<const Run> new_runs) {
  std::vector<std::string> reasons;
  const auto check_completeness = [&](std::span<const Run> runs, std::string_view side_name, Verdict absent_verdict) {
    const std::size_t absent_count = comparison.count(absent_verdict);
    if (absent_count == 0 || std::ranges::all_of(runs, &Run::complete)) return;
    reasons.push_back(
        fmt::format("The {} side is incomplete and lacks {}.", side_name, format_count(absent_count, "case")));
  };
  check_completeness(old_runs, "old", Verdict::kAdded);
  check_completeness(new_runs, "new", Verdict::kLost);
  if (std::ranges::none_of(old_runs, &Run::complete) && std::ranges::none_of(new_runs, &Run::complete)) {
    reasons.emplace_back("Neither side has a complete report.");
  }
  const auto has_note = [&](std::string_view note) {
    return std::ranges::contains(comparison.cases, note, &ComparedCase::note);
  };
  if (has_note(kDifferentSeedsNote)) {
    reasons.emplace_back("Emulated cases cannot be compared, because the two sides used different seeds.");
  }
  if (has_note(kDifferentEnginesNote)) {
    reasons.emplace_back(
        "Emulated cases cannot be compared, because the two sides used different emulator engines; record the old side "
        "again with this version of primlab.");
  }
  if (const std::size_t unpaired_count = count_unpaired_names(cases); unpaired_count > 0) {
    reasons.push_back(fmt::format("{} cannot be paired: the sides ran different programs, or only one was emulated.",
                                  format_count(unpaired_count, "case")));
  }
  if (!has_note(kDifferentEnginesNote) && std::ranges::none_of(comparison.cases, [](const ComparedCase& compared) {
        return compared.change || compared.verdict == Verdict::kBroken || compared.verdict == Verdict::kFixed;
      })) {
    reasons.emplace_back("No common case can be judged: each has a time of 0 or fails on both sides.");
  }
  return reasons;
}

}  // namespace

std::size_t Comparison::count(Verdict verdict) const {
  return static_cast<std::size_t>(std::ranges::count(cases, verdict, &ComparedCase::verdict));
}

bool Comparison::has_regression() const {
  return count(Verdict::kBroken) + count(Verdict::kSlower) > 0 || is_suite_slower();
}

Comparison compare_runs(std::span<const Run> old_runs, std::span<const Run> new_runs, const Policy& policy,
                        int analysis_count) {
  if (const auto gpus = collect_distinct_values(&Run::gpu, {old_runs, new_runs});
      gpus.size() > 1 && !policy.allow_different_gpus) {
    throw IncomparableReportsError(fmt::format(
        "the reports are from different GPUs ({:?}); --allow-different-gpus compares them", fmt::join(gpus, " and ")));
  }
  const std::vector<MatchedCase> cases = match_cases(old_runs, new_runs);
  if (std::ranges::none_of(cases, [](const MatchedCase& matched) {
        return matched.old_samples.process_count > 0 && matched.new_samples.process_count > 0;
      })) {
    throw IncomparableReportsError(
        fmt::format("{:?} and {:?} have no case in common", describe_side(old_runs), describe_side(new_runs)));
  }
  // Applies a Bonferroni correction over the interim analyses and the timed cases. Only the upper tail of each
  // two-sided interval reports a regression, so the per-case tests use half of the false-positive rate and the
  // whole-suite test uses the other half.
  const double analysis_alpha = (1 - policy.confidence) / analysis_count;
  const auto timed_case_count = std::ranges::count_if(cases, &MatchedCase::is_timed_on_both_sides);
  const double case_alpha = analysis_alpha / static_cast<double>(std::max(timed_case_count, 1L));

  Comparison comparison{.old_description = describe_side(old_runs),
                        .new_description = describe_side(new_runs),
                        .policy = policy,
                        .warnings = collect_warnings(old_runs, new_runs),
                        .suite = judge_suite(cases, policy, analysis_alpha)};
  for (const MatchedCase& matched : cases) {
    comparison.cases.push_back({judge_case(matched, policy, case_alpha), matched.name, matched.first_result->key,
                                matched.first_result->is_emulated(), matched.old_samples.process_count,
                                matched.new_samples.process_count});
  }
  std::ranges::stable_sort(comparison.cases, {}, &ComparedCase::verdict);
  comparison.inconclusive_reasons = list_inconclusive_reasons(comparison, cases, old_runs, new_runs);
  return comparison;
}

}  // namespace reports
