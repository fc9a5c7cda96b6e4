// Executes the instructions of one warp.
#pragma once

#include "emulator/interpreter/execution_state.h"

namespace emulator {

// Runs `warp` until each of its paths has exited, waits or has yielded, or until its time slice ends. Sets its
// `is_runnable` if it can continue without being woken.
void run_warp(Warp& warp);

}  // namespace emulator
