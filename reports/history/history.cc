#include "reports/history/history.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "reports/counter.h"
#include "reports/history/change_points.h"
#include "reports/store/programs.h"

namespace reports {
namespace {

// Returns the emulator engine of the newest of `runs` that has an emulated result.
std::string_view find_newest_engine(std::span<const Run> runs) {
  for (const Run& run : runs | std::views::reverse) {
    if (std::ranges::any_of(run.results, &Result::is_emulated)) return run.get_engine_name();
  }
  return {};
}

// Returns the label that identifies the machine of `result`, or its emulator seed and its engine if that is not
// `newest_engine`. Each label has a separate series, so that a change of these is not reported as a change in the code.
std::string describe_machine(const Run& run, const Result& result, std::string_view newest_engine) {
  if (result.is_emulated()) {
    std::string label = fmt::format("the emulator, seed {:.0f}", run.seed.value_or(0));
    if (run.get_engine_name() == newest_engine) return label;
    return fmt::format("{} (another engine, {}, whose counts are not comparable)", label, run.get_engine_name());
  }
  return result.runs_on == "cpu" || run.gpu.empty() ? run.cpu : run.gpu;
}

bool is_same_revision(const Run& left, const Run& right) {
  return left.has_exact_commit() && right.has_exact_commit() && left.commit == right.commit;
}

// Returns whether `programs`, one for each of `runs`, are distinct programs instead of one renamed program. They are
// distinct if two of them ran at the same revision, or if their runs are interleaved.
bool has_concurrent_programs(std::span<const Run> runs, std::span<const std::string_view> programs) {
  std::set<std::string_view> previous_programs;
  for (std::size_t i = 1; i < runs.size(); ++i) {
    if (programs[i] == programs[i - 1]) continue;
    if (is_same_revision(runs[i - 1], runs[i]) || previous_programs.contains(programs[i])) return true;
    previous_programs.insert(programs[i - 1]);
  }
  return false;
}

std::vector<Series> group_into_series(std::span<const Run> runs) {
  const std::vector<std::string_view> programs = list_program_names(runs);
  std::set<std::string_view> ambiguous_names;
  if (has_concurrent_programs(runs, programs)) ambiguous_names = find_ambiguous_names(runs, programs);

  const std::string_view newest_engine = find_newest_engine(runs);
  std::vector<Series> history;
  std::map<std::pair<std::string, std::string>, std::size_t> series_indices;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    for (const Result& result : runs[i].results) {
      const auto [entry, is_new] = series_indices.try_emplace(
          {qualify_name(result.name, programs[i], ambiguous_names), describe_machine(runs[i], result, newest_engine)},
          history.size());
      const auto& [name, machine] = entry->first;
      if (is_new) {
        history.push_back({name, machine, result.is_emulated() ? kCounters.get_name(Counter::kSectors) : kTimeMetric});
      }
      history[entry->second].points.push_back({&runs[i], &result});
    }
  }
  return history;
}

// Returns a view of `points` as ranges of consecutive points that have the same revision.
auto group_by_revision(std::span<const Point> points) {
  return points | std::views::chunk_by(
                      [](const Point& left, const Point& right) { return is_same_revision(*left.run, *right.run); });
}

// Adds an event to `series` for each change of its failure status. A revision fails if any of its runs failed.
void add_failure_events(Series& series) {
  const Run* previous_run = nullptr;
  bool was_failing = false;
  for (const auto revision_points : group_by_revision(series.points)) {
    const auto failure =
        std::ranges::find_if(revision_points, [](const Point& point) { return !point.result->error.empty(); });
    const bool is_failing = failure != revision_points.end();
    if (previous_run != nullptr && is_failing != was_failing) {
      const auto [run, result] = is_failing ? *failure : revision_points.front();
      const Verdict verdict = is_failing ? Verdict::kBroken : Verdict::kFixed;
      series.events.push_back({{.verdict = verdict, .note = result->error}, previous_run, run, run});
    }
    previous_run = revision_points.back().run;
    was_failing = is_failing;
  }
}

// Adds an event to `series` for each counter change. Counters are deterministic, so each point is compared with the
// previous point that has counters.
void add_counter_events(Series& series, const Policy& policy) {
  const Point* previous_point = nullptr;
  for (const Point& point : series.points) {
    const auto& [run, result] = point;
    if (!result->counts) continue;
    if (previous_point != nullptr && !is_same_revision(*previous_point->run, *run)) {
      const ComparisonResult change = judge_counts(*previous_point->result->counts, *result->counts, policy);
      if (change.verdict != Verdict::kSame) series.events.push_back({change, previous_point->run, run, run});
    }
    previous_point = &point;
  }
}

void add_timing_events(Series& series, const Policy& policy, double alpha) {
  std::vector<Timing> timings;
  std::vector<const Run*> runs;
  std::vector<std::size_t> revision_boundaries;
  for (const auto& [run, result] : series.points) {
    if (!result->timing) continue;
    if (runs.empty() || !is_same_revision(*runs.back(), *run)) revision_boundaries.push_back(runs.size());
    timings.push_back(*result->timing);
    runs.push_back(run);
  }
  revision_boundaries.push_back(runs.size());
  for (const auto& [first_index, last_index, old_level, new_level] :
       find_change_points(timings, revision_boundaries, policy, alpha)) {
    const ComparisonResult change{.verdict = new_level > old_level ? Verdict::kSlower : Verdict::kFaster,
                                  .metric = kTimeMetric,
                                  .old_value = old_level,
                                  .new_value = new_level,
                                  .change = new_level / old_level - 1,
                                  .note = first_index + 1 == runs.size() ? "seen in one report so far" : ""};
    series.events.push_back({change, runs[first_index - 1], runs[first_index], runs[last_index]});
  }
}

}  // namespace

std::optional<double> Point::value() const {
  if (result->counts) return (*result->counts)[std::to_underlying(Counter::kSectors)];
  return result->timing ? std::optional(result->timing->microseconds) : std::nullopt;
}

std::vector<Series> analyze_history(std::span<const Run> runs, const Policy& policy) {
  std::vector<Series> history = group_into_series(runs);
  const auto timed_series_count = std::ranges::count(history, kTimeMetric, &Series::metric);
  const double series_alpha = (1 - policy.confidence) / static_cast<double>(std::max(timed_series_count, 1L));
#pragma omp parallel for schedule(dynamic)
  for (Series& series : history) {
    add_failure_events(series);
    add_counter_events(series, policy);
    add_timing_events(series, policy, series_alpha);
    std::ranges::stable_sort(series.events, {}, &Event::first_run);
  }
  std::ranges::stable_partition(history, [](const Series& series) { return !series.events.empty(); });
  return history;
}

}  // namespace reports
