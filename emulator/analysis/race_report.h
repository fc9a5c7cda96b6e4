// Describes a race between two threads of a launch, with advice that fits its cause.
#pragma once

#include <cstddef>
#include <cstdint>

#include "emulator/analysis/shadow_memory.h"

namespace emulator {

struct Race {
  const Warp& warp;
  const MemoryRequest& request;
  unsigned lane;
  AccessRecord earlier;
  std::uint32_t earlier_warp_id;
  bool is_earlier_write = false;
  bool is_earlier_atomic = false;
  bool is_read_modify_write = false;  // One of the threads has read the location, and writes it.
  bool lacks_only_acquire_fence = false;
};

void report_race(const Race& race);

}  // namespace emulator
