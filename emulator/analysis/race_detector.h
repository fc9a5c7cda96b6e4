// Detects data races between the threads of one launch. docs/emulator.md states the rules.
#pragma once

#include <memory>
#include <vector>

#include "emulator/analysis/async_races.h"
#include "emulator/analysis/request_check.h"
#include "emulator/analysis/unpadded_access_observer.h"

namespace emulator {

// Returns whether `request` synchronizes threads, and so does not race with other such accesses.
bool is_atomic_access(const MemoryRequest& request);

class RaceDetector : public UnpaddedAccessObserver {
 public:
  RaceDetector();
  ~RaceDetector() override;

  void on_block_start(Block& block) override;
  void on_unpadded_access(Warp& warp, const MemoryRequest& request) override;
  void on_async_access_start(const MemoryRequest& request) override { async_races_.set_pending(request, true); }
  void on_async_access_end(Warp& warp, const MemoryRequest& request, bool is_published_by_issuer) override;
  void on_fence(Warp& warp, LaneMask lanes, Scope scope) override;
  void on_warp_barrier(Warp& warp, LaneMask lanes) override { state_.order.record_warp_barrier(warp, lanes); }
  void on_block_barrier(Block& block) override { state_.order.record_block_barrier(block); }
  void on_release(Warp& warp, LaneMask lanes, SyncToken& token) override;
  void on_acquire(Warp& warp, LaneMask lanes, const SyncToken& token) override;

 private:
  ShadowMemory& get_shadow_memory(Region& region);

  RaceState state_;
  AsyncRaceCheck async_races_;
  std::vector<std::shared_ptr<ShadowMemory>> accessed_shadows_;
};

}  // namespace emulator
