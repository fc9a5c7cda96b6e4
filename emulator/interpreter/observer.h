// The events that the interpreter reports to the analyses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "emulator/core/region.h"
#include "emulator/interpreter/access_kind.h"
#include "emulator/interpreter/instruction.h"
#include "emulator/interpreter/lanes.h"

namespace emulator {

struct Block;
struct Frame;

// The accesses that one instruction of a warp makes to one region. All of them are within it and aligned to `bytes`.
struct MemoryRequest {
  LaneArray<std::uint32_t> offsets;  // Relative to `origin`.
  const Instruction* instruction;
  Region* region;
  std::size_t origin;
  LaneMask lanes;
  unsigned bytes;  // For each lane: 1, 2, 4, 8 or 16.
  AccessKind kind;
  bool is_contiguous;          // All 32 lanes are active, and access consecutive elements.
  LaneMask padding_lanes = 0;  // They load bytes that the program discards, so they cannot race.

  [[nodiscard]] MemoryRequest remove_padding() const {
    return {offsets, instruction, region, origin, lanes & ~padding_lanes, bytes, kind, false};
  }

  [[nodiscard]] std::size_t get_offset(unsigned lane) const { return origin + offsets[lane]; }
  [[nodiscard]] std::byte* get_data(unsigned lane) const { return region->data + get_offset(lane); }

  // Calls `visit` with ranges of the region that together are the bytes accessed.
  template <class Visit>
  void for_each_range(Visit visit) const {
    if (is_contiguous) return visit(ByteRange{get_offset(0), get_offset(kLanes - 1) + bytes});
    // A lane extends the range of the previous lane if it accesses the same element or the next one.
    LaneArray<std::uint32_t> previous_offsets;
    previous_offsets[0] = 0;
    std::memcpy(&previous_offsets[1], offsets.data(), (kLanes - 1) * sizeof offsets[0]);
    const LaneMask extending_lanes = lanes & (lanes << 1) & find_zero_lanes([&](unsigned lane) {
                                       return (offsets[lane] - previous_offsets[lane]) & ~bytes;
                                     });
    for_each_lane(lanes & ~extending_lanes, [&](unsigned lane) {
      const auto length = static_cast<unsigned>(std::countr_one(extending_lanes >> lane >> 1));
      visit(ByteRange{get_offset(lane), get_offset(lane + length) + bytes});
    });
  }
};

// What the analyses store in a synchronization object. A default token carries no releases.
struct SyncToken {
  std::uint32_t node = 0;   // For the race detector.
  std::uint32_t depth = 0;  // For the depth counter.
};

class Observer {
 public:
  virtual ~Observer() = default;

  // Is called for every block of a cluster before any of them runs.
  virtual void on_block_start(Block& /*block*/) {}

  // `frame` is that of the kernel, after on_block_start, or of a call.
  virtual void on_frame_start(Warp& /*warp*/, Frame& /*frame*/) {}

  // Precedes each instruction of a warp whose `is_traced` is set. `lanes` are those that its guard selects.
  virtual void on_instruction(Warp& /*warp*/, const Instruction& /*instruction*/, LaneMask /*lanes*/) {}

  // Precedes the access.
  virtual void on_access(Warp& /*warp*/, const MemoryRequest& /*request*/) {}

  // The access of an asynchronous copy, which on_access has reported, is pending between these two events. With
  // `is_published_by_issuer`, other threads may rely on it only after they synchronize with the issuing threads.
  virtual void on_async_access_start(const MemoryRequest& /*request*/) {}
  virtual void on_async_access_end(Warp& /*warp*/, const MemoryRequest& /*request*/, bool /*is_published_by_issuer*/) {}

  // Each of `lanes` receives the value of `source_lanes[lane]`. For `undefined_lanes`, that lane does not participate.
  // It is called only if there are such lanes or the warp is traced.
  virtual void on_shuffle(Warp& /*warp*/, const Instruction& /*instruction*/, LaneMask /*lanes*/,
                          const LaneArray<std::uint32_t>& /*source_lanes*/, LaneMask /*undefined_lanes*/) {}

  virtual void on_fence(Warp& /*warp*/, LaneMask /*lanes*/, Scope /*scope*/) {}
  virtual void on_warp_barrier(Warp& /*warp*/, LaneMask /*lanes*/) {}

  // Every live thread of `block` waits at a barrier, which is about to release them.
  virtual void on_block_barrier(Block& /*block*/) {}

  // What `lanes` did before a release happens before what any lanes do after a later acquire of the same `token`.
  virtual void on_release(Warp& /*warp*/, LaneMask /*lanes*/, SyncToken& /*token*/) {}
  virtual void on_acquire(Warp& /*warp*/, LaneMask /*lanes*/, const SyncToken& /*token*/) {}
};

}  // namespace emulator
