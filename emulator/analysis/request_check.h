// Checks one request against the earlier accesses to its cells of shadow memory, and records it there.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include <array>
#include <utility>
#include <vector>

#include "emulator/analysis/happens_before.h"
#include "emulator/analysis/shadow_memory.h"

namespace emulator {

// The lanes of a warp that hold a spin lock, and those of them that have executed no fence of a Scope since.
struct LockState {
  LaneMask holders = 0;
  std::array<LaneMask, 2> unfenced{};
};

// The race detector's state for one launch, apart from the shadow memory.
struct RaceState {
  using SitePairs = boost::unordered_flat_set<std::pair<Site, const Instruction*>>;

  HappensBefore order;
  std::vector<LockState> locks;  // By the warp's resident index.
  SitePairs reported_pairs;
};

// `record` describes lane 0 of `request`, whose region has shadow memory with no deferred accesses. No access before
// `epoch` can race with it.
void check_request(RaceState& state, Warp& warp, const MemoryRequest& request, Segment epoch, AccessRecord record,
                   bool is_atomic);

}  // namespace emulator
