#include "bench/harness/emulation.h"

#include <map>
#include <utility>

namespace bench {
void to_json(reports::Json& json, const CounterTotals& totals) {
  for (const reports::Counter counter : reports::kCounters.list_values()) {
    if (is_depth_counter(counter) && !totals.has_depth_counters) continue;
    json[reports::kCounters.get_name(counter)] = totals[counter];
  }
}

void from_json(const reports::Json& json, CounterTotals& totals) {
  totals.has_depth_counters = json.contains(reports::kCounters.get_name(reports::Counter::kDepth));
  for (const reports::Counter counter : reports::kCounters.list_values()) {
    if (is_depth_counter(counter) && !totals.has_depth_counters) continue;
    json.at(reports::kCounters.get_name(counter)).get_to(totals[counter]);
  }
}

CounterTotals sum_counts(const emulator::Counts& counts) {
  emulator::AccessCounts global_counts;
  emulator::AccessCounts shared_counts;
  for (const auto& [key, site_counts] : counts.sites) {
    (is_shared(key.operation) ? shared_counts : global_counts) += site_counts;
  }
  using enum reports::Counter;
  CounterTotals totals;
  totals[kSectors] = global_counts.sectors;
  totals[kBankConflicts] = shared_counts.bank_conflicts;
  for (const auto& [kernel, launch_count] : counts.launches_by_kernel) totals[kLaunches] += launch_count;
  totals[kGlobalBytes] = global_counts.bytes + counts.device_copy_bytes;
  totals[kTransfers] = counts.transfers;
  totals[kTransferBytes] = counts.transfer_bytes;
  totals[kGlobalRequests] = global_counts.requests;
  totals[kSharedRequests] = shared_counts.requests;
  if (counts.depth_counts) {
    const auto [work, depth, atomic_contention] = *counts.depth_counts;
    totals.has_depth_counters = true;
    totals[kWork] = work;
    totals[kDepth] = depth;
    totals[kParallelism] = depth == 0 ? 0 : std::max<std::uint64_t>((work + depth / 2) / depth, 1);
    totals[kAtomicContention] = atomic_contention;
  }
  return totals;
}

std::vector<LineCounts> sum_counts_by_line(const emulator::Counts& counts,
                                           const std::function<emulator::SourceLine(emulator::Site)>& find_line) {
  std::map<std::pair<emulator::SourceLine, emulator::Operation>, emulator::AccessCounts> totals_by_line;
  for (const auto& [key, site_counts] : counts.sites)
    totals_by_line[{find_line(key.site), key.operation}] += site_counts;
  std::vector<LineCounts> lines;
  lines.reserve(totals_by_line.size());
  for (const auto& [key, total] : totals_by_line) {
    const auto& [location, operation] = key;
    lines.push_back({location.file, location.line, std::string(emulator::kOperations.get_name(operation)),
                     total.requests, total.bytes, total.sectors, total.bank_conflicts});
  }
  return lines;
}

}  // namespace bench
