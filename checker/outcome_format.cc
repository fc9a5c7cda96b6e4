#include "checker/outcome_format.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <utility>

#include "reports/format.h"
#include "reports/table.h"

namespace checker {
namespace {

std::string format_counts(const std::string& default_file, const CallCounts& counts, const LineReader& read_line) {
  using enum reports::Counter;
  std::string text = fmt::format(
      "Counted on the emulator at size {}: launches {}, transfers {} ({}), global memory {} bytes per element.\n",
      counts.size, counts.totals[kLaunches], counts.totals[kTransfers],
      reports::format_bytes(counts.totals[kTransferBytes]),
      reports::format_ratio(counts.totals[kGlobalBytes], counts.size));
  text += fmt::format("Work {} instructions, depth {}, parallelism {}, atomic contention {}.\n", counts.totals[kWork],
                      counts.totals[kDepth], counts.totals[kParallelism], counts.totals[kAtomicContention]);
  constexpr std::string_view kRowFormat = "{:>6}  {:<13} {:>8} {:>15} {:>5} {:>14}  {}\n";
  if (!counts.lines.empty()) {
    text +=
        fmt::format(kRowFormat, "line", "access", "requests", "sectors/request", "best", "bank conflicts", "source");
  }
  std::string_view current_file = default_file;
  for (const bench::LineCounts& row : counts.lines) {
    if (std::exchange(current_file, row.file) != row.file) text += fmt::format("  {}:\n", row.file);
    const bool is_global = row.sectors > 0;
    // The sector count of a fully coalesced access of `row.bytes` bytes, capped at `row.sectors` because a broadcast
    // accesses fewer sectors.
    const std::size_t min_sectors = std::min(row.sectors, std::max(row.bytes / 32, row.requests));
    text += fmt::format(kRowFormat, row.line, row.operation, row.requests,
                        is_global ? reports::format_ratio(row.sectors, row.requests) : "",
                        is_global ? reports::format_ratio(min_sectors, row.requests) : "",
                        is_global ? "" : fmt::to_string(row.bank_conflicts),
                        read_line({row.file, row.line}).substr(0, kMaxSourceLineLength / 2));
  }
  return text + '\n';
}

reports::Json make_counts_json(const CallCounts& counts) {
  reports::Json json = {{"size", counts.size}};
  json.update(reports::Json(counts.totals));
  json["lines"] = counts.lines;
  return json;
}

reports::Json make_parallelism_json(const Parallelism& parallelism) {
  return {{"size", parallelism.size},
          {"value", parallelism.get_ratio()},
          {"minimum", parallelism.min_ratio},
          {"serial", parallelism.is_serial()}};
}

std::string format_timings(const reports::Json& rows) {
  const std::vector<reports::Summary> summaries = reports::summarize_rows(rows);
  std::string text;
  for (auto first = summaries.begin(); first != summaries.end();) {
    const auto last = std::find_if(first, summaries.end(),
                                   [&](const reports::Summary& next) { return !next.key.is_same_case(first->key); });
    text += reports::format_table({first, last}) + '\n';
    first = last;
  }
  return text;
}

}  // namespace

std::string format_outcome(const std::string& exercise_name, const Submission& submission, const Outcome& outcome) {
  const auto read_line = [&](const Location& location) {
    const auto header_line = outcome.header_lines.find(location);
    if (header_line != outcome.header_lines.end()) return header_line->second;
    return std::string(
        location.file == submission.name() ? submission.get_line(location.line).substr(0, kMaxSourceLineLength) : "");
  };
  std::string text;
  if (!outcome.output.empty()) {
    text += fmt::format("{} file's output:\n{}\n\n", outcome.is_output_truncated ? "The start of the" : "The",
                        outcome.output);
  }
  for (const Finding& finding : outcome.findings) text += format_finding(finding, submission.name(), read_line);
  if (!outcome.devices.empty() && outcome.counts) text += format_counts(submission.name(), *outcome.counts, read_line);
  if (!outcome.timings.is_null()) text += format_timings(outcome.timings);
  for (const std::string& note : outcome.notes) text += note + '\n';

  text += fmt::format("{}: {}", exercise_name, kVerdicts.get_name(outcome.get_verdict()));
  if (outcome.findings.empty()) {
    text += fmt::format(" on {}, at ", fmt::join(outcome.devices, " and "));
    text += outcome.tested_sizes.size() == 1 ? fmt::format("size {}", outcome.max_correct_size)
                                             : fmt::format("{} sizes from {} to {}", outcome.tested_sizes.size(),
                                                           *outcome.tested_sizes.begin(), outcome.max_correct_size);
  }
  return sanitize_text(text + '\n');
}

reports::Json make_outcome_json(const std::string& exercise_name, const Submission& submission,
                                const Outcome& outcome) {
  return {{"verdict", kVerdicts.get_name(outcome.get_verdict())},
          {"findings", outcome.findings},
          {"problem", exercise_name},
          {"file", submission.name()},
          {"passed_on", outcome.devices},
          {"largest_verified_size", outcome.max_correct_size},
          {"largest_checked_size", outcome.max_checked_size},
          {"output", outcome.output},
          {"counts", outcome.counts ? make_counts_json(*outcome.counts) : reports::Json()},
          {"parallelism", outcome.parallelism ? make_parallelism_json(*outcome.parallelism) : reports::Json()},
          {"timings", outcome.timings},
          {"notes", outcome.notes}};
}

}  // namespace checker
