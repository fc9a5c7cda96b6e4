// Block barriers, cluster barriers, fences and the wait for a previous grid.
#pragma once

#include "emulator/interpreter/execution_state.h"

namespace emulator {

// Counts `warp` as arrived if all its paths wait at one block barrier, and releases the barrier if it is then complete.
void arrive_at_block_barrier(Warp& warp);

// Releases the barriers that wait only for `lanes`, which have just been removed from the live lanes of `warp`.
void leave_barriers(Warp& warp, LaneMask lanes);

}  // namespace emulator
