// A bounded record of what the threads of one launch did, from which docs/view.md's pictures are drawn.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "emulator/core/counts.h"
#include "emulator/core/sites.h"
#include "support/enum_names.h"

namespace emulator {

// The sampling limits. An event is a WarpEvent or a FlowNode.
inline constexpr unsigned kMaxTracedLaunchesPerKernel = 4;
inline constexpr unsigned kMaxTracedLaunches = 24;
inline constexpr std::size_t kMaxTracedEvents = 100'000;  // No further launch is sampled after this many.
inline constexpr unsigned kMaxExtraRacingLaunches = 4;    // They are traced although they are not sampled.
inline constexpr unsigned kMaxTracedExecutions = 32;      // Of one instruction by one warp.

// The first three values are those of AccessKind. kPartialBarrier is a named barrier, a cluster barrier or a
// cuda::barrier.
enum class EventKind : std::uint8_t { kLoad, kStore, kAtomic, kShuffle, kWarpBarrier, kPartialBarrier, kFence };

inline constexpr support::EnumNames<EventKind, 7> kEventKinds{
    {"load", "store", "atomic", "shuffle", "warp barrier", "partial barrier", "fence"}};

// An allocation or a variable in global or shared memory.
struct TracedRegion {
  std::string name;
  bool is_shared = false;
  std::uint64_t address = 0;
};

// An index in LaunchTrace::regions.
using RegionIndex = std::optional<std::size_t>;

// A memory request or a synchronization instruction of one warp.
struct WarpEvent {
  EventKind kind{};
  Site site = 0;
  std::size_t instruction_id = 0;  // Distinguishes the instructions of one source line.
  unsigned warp = 0;
  std::uint64_t barrier_count = 0;  // The block barriers that precede the event.
  std::uint32_t lanes = 0;
  std::uint32_t invalid_lanes = 0;  // Their addresses are out of bounds or misaligned. They are not in `lanes`.
  RegionIndex region;
  unsigned bytes = 0;          // Accessed by each lane.
  unsigned element_bytes = 0;  // Less than `bytes` in a vectorized access.
  std::array<std::uint64_t, 32> offsets{};
  AccessCounts counts;
};

// The stores, atomics or shuffles of a block that have the same position in its chain of dependencies.
struct FlowStep {
  EventKind kind{};
  Site site = 0;
  RegionIndex region;
  std::uint64_t barrier_count = 0;
  unsigned level = 0;  // It depends only on steps with a lower `barrier_count` or `level`.
};

// A value that a thread stores or passes to a shuffle.
struct FlowNode {
  std::size_t step = 0;
  unsigned thread = 0;
  std::uint64_t element = 0;           // The index in the step's region.
  bool has_input = false;              // It depends on a load from global memory.
  std::string value;                   // Empty except for a store.
  std::vector<std::uint32_t> sources;  // The indices of the nodes from which it is computed.
};

struct FlowGraph {
  std::vector<FlowStep> steps;
  std::vector<FlowNode> nodes;
  bool is_truncated = false;
};

struct BlockTrace {
  std::uint64_t index = 0;
  std::vector<WarpEvent> events;
  std::vector<Site> barriers;  // The first ones of `barrier_count`.
  std::uint64_t barrier_count = 0;
  std::uint64_t omitted_event_count = 0;
};

struct RacingAccess {
  Site site = 0;
  std::uint64_t block = 0;
  unsigned thread = 0;
  bool is_write = false;
};

struct RaceTrace {
  RacingAccess earlier;
  RacingAccess later;
  std::string element;  // Such as "tile[3]".
  std::size_t region = 0;
  std::uint64_t offset = 0;
  std::uint64_t barrier_count = 0;  // The block barriers that precede `later`.
  std::size_t event_count = 0;      // The recorded events of its block that precede `later`.
};

struct LaunchTrace {
  std::uint64_t index = 0;  // Among all launches since set_launch_trace_handler.
  std::string kernel;
  Site site = 0;
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  bool is_aborted = false;
  std::vector<TracedRegion> regions;
  std::vector<BlockTrace> blocks;  // The first, the middle and the last block, and those of `races`.
  std::vector<RaceTrace> races;
  FlowGraph graph;  // Of block 0. It is empty unless a thread uses another thread's value.
};

// Installs `handler`, which receives the trace of each sampled launch when that launch ends, and restarts the sampling.
// While `handler` is an empty function, nothing is recorded.
void set_launch_trace_handler(std::function<void(const LaunchTrace& trace)> handler);

}  // namespace emulator
