// The state of a cluster's asynchronous copies and mbarrier objects.
//
// A copy is performed when it is issued. Its access to shared memory then stays pending until a thread has waited for
// it, so that the race detector can report the accesses that would overlap with it on a GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "emulator/interpreter/observer.h"

namespace emulator {

// The mechanism through which a thread waits for a copy. cp.async can use both its own groups and an mbarrier.
enum class CopyCompletion : std::uint8_t { kGroup, kBulkGroup, kBulkBarrier };

struct PendingAccess {
  MemoryRequest request;  // Its `lanes` are those that are still pending.
  LaneMask owner = 0;     // The lane that issued a bulk copy. It is 0 for cp.async, in which each lane owns its access.
  bool is_tracked_by_barrier = false;
};

struct CopyQueue;

// The accesses by `lanes` whose sequence numbers in `queue` are in [begin, end).
struct CopyRange {
  CopyQueue* queue = nullptr;
  LaneMask lanes = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

// The pending accesses of one warp with one CopyCompletion. They are recorded only while there are observers.
struct CopyQueue {
  Warp* warp = nullptr;
  std::deque<PendingAccess> accesses;
  std::uint64_t first_sequence = 0;  // The sequence number of accesses.front().
  std::deque<CopyRange> commits;     // One for each commit_group, oldest first.

  [[nodiscard]] std::uint64_t get_end_sequence() const { return first_sequence + accesses.size(); }
};

struct MemoryBarrier {
  std::uint32_t phase = 0;
  std::uint32_t expected_count = 0;
  std::uint32_t pending_count = 0;
  std::int64_t pending_bytes = 0;  // PTX's tx-count. It is negative if a copy precedes its expect_tx.
  SyncToken arrivals;              // Up to and including the current phase.
  SyncToken completed_arrivals;
  std::vector<CopyRange> copies;  // Those that the current phase tracks.
  std::vector<CopyRange> completed_copies;
};

struct AsyncState {
  std::map<std::pair<const Warp*, CopyCompletion>, CopyQueue> queues;
  std::map<const std::byte*, MemoryBarrier> barriers;  // By the object's storage in shared memory.
  std::uint64_t failed_wait_count = 0;                 // Since the last update of any mbarrier.
};

// Returns the queue of `warp` for `completion`.
CopyQueue& get_copy_queue(Warp& warp, CopyCompletion completion);

// Ends the pending accesses in `range`. `is_issuer_waiting` is true if the issuing threads have waited for a group.
void complete_copies(const CopyRange& range, bool is_issuer_waiting);

// Counts `bytes` as transferred in the mbarrier at the generic `address`, and makes its current phase track `copies`,
// which the single lane in `copies.lanes` has issued with `instruction`.
void complete_transaction(const Instruction& instruction, std::uint64_t address, std::uint32_t bytes,
                          const CopyRange& copies);

}  // namespace emulator
