// The emulator's counters, and their names in reports, course files and `check --json`.
#pragma once

#include <cstdint>

#include "support/enum_names.h"

namespace reports {

// The enumerator order defines the counters' priority in the regression gate and the column order of the CSV export.
enum class Counter : std::uint8_t {
  kSectors,
  kBankConflicts,
  kLaunches,
  kGlobalBytes,
  kTransfers,
  kTransferBytes,
  kGlobalRequests,
  kSharedRequests,
  kWork,
  kDepth,
  kParallelism,
  kAtomicContention,
};

inline constexpr support::EnumNames<Counter, 12> kCounters{
    {"sectors", "bank_conflicts", "launches", "global_bytes", "transfers", "transfer_bytes", "global_requests",
     "shared_requests", "work", "depth", "parallelism", "atomic_contention"}};

// Returns whether `counter` comes from the emulator's depth analysis. A row may lack these counters.
constexpr bool is_depth_counter(Counter counter) { return counter >= Counter::kWork; }

}  // namespace reports
