// Reports the faults that prevent the interpreter from executing an instruction.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "emulator/interpreter/execution_state.h"

namespace emulator {

// Returns a name such as "thread (3, 1) of block 7" for the thread with the linear index `thread` in the block with the
// linear index `block`.
std::string describe_thread(const LaunchConfig& config, std::uint64_t block, unsigned thread);
std::string describe_thread(const Warp& warp, unsigned lane);

// Returns the call stack of `instruction` in `frame`, down to the kernel.
Site get_device_site(const Frame* frame, const Instruction& instruction);

// Returns the call stack of `instruction` in `frame`, down to the host's launch.
Site get_full_site(const Grid& grid, const Frame* frame, const Instruction& instruction);

// The same, for an instruction of the current path of `warp`.
Site get_full_site(const Warp& warp, const Instruction& instruction);

struct InvalidAccess {
  const Instruction& instruction;
  unsigned lane;
  std::uint64_t address;
  unsigned bytes;
  AccessKind kind;
  const Region* region;  // The nearest one, if there is any.
};

// Reports `access`. Returns if the launch can continue without the access, and otherwise throws LaunchAbort.
void report_invalid_access(const Warp& warp, const InvalidAccess& access);

// Reports a finding at `instruction`, with the message "thread T of block B `predicate`", and throws LaunchAbort.
[[noreturn]] void abort_launch(const Warp& warp, const Instruction& instruction, unsigned lane, LaunchStatus status,
                               std::string_view predicate, std::string_view usual_cause);

// Reports that `feature` is not implemented, and throws LaunchAbort.
[[noreturn]] void abort_as_unsupported(const Warp& warp, const Instruction& instruction, std::string_view feature);

// Reports that every live thread of `cluster` waits for another one, and throws LaunchAbort.
[[noreturn]] void abort_on_barrier_deadlock(const Cluster& cluster);

// Reports that `warp` and all other resident warps poll memory that none of them changes, and throws LaunchAbort.
[[noreturn]] void abort_on_spin_deadlock(const Warp& warp, bool has_unstarted_blocks);

}  // namespace emulator
