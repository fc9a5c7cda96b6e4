// The warp functions: shfl, vote, match, redux, elect, activemask and bar.warp.sync.
#pragma once

#include "emulator/interpreter/execution_state.h"

namespace emulator {

// Resumes the paths of `warp` that wait in a warp function whose live lanes have all arrived. Returns whether there
// were any.
bool complete_collectives(Warp& warp);

}  // namespace emulator
