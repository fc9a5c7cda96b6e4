// Detects the accesses to shared memory that overlap with an asynchronous copy for which no thread has waited.
#pragma once

#include <array>
#include <map>
#include <set>

#include "emulator/interpreter/execution_state.h"

namespace emulator {

class AsyncRaceCheck {
 public:
  // Discards the pending accesses of the block that previously used the regions of `block`.
  void start_block(const Block& block);

  // Marks the bytes of `request` as pending or as complete.
  void set_pending(const MemoryRequest& request, bool is_pending);

  // Reports a race if `request` conflicts with a pending access.
  void check_access(const Warp& warp, const MemoryRequest& request) {
    if (!pending_bytes_.empty()) check_overlap(warp, request);
  }

 private:
  void check_overlap(const Warp& warp, const MemoryRequest& request);

  std::map<const Region*, std::array<ByteSet, 2>> pending_bytes_;  // Indexed by AccessKind::kLoad and kStore.
  std::set<const Instruction*> reported_instructions_;
};

}  // namespace emulator
