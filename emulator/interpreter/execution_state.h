// The state of a running launch: its clusters, blocks, warps, paths and frames.
#pragma once

#include <boost/container/static_vector.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "emulator/core/region.h"
#include "emulator/interpreter/async_state.h"
#include "emulator/interpreter/lanes.h"
#include "emulator/interpreter/launch.h"
#include "emulator/interpreter/observer.h"
#include "emulator/interpreter/program.h"

namespace emulator {

// Thrown to end a launch. The thrower has reported any finding.
struct LaunchAbort {
  LaunchStatus status;
};

// The registers of one call of a routine by some lanes of a warp.
struct Frame {
  const Routine* routine = nullptr;
  std::vector<Constant> storage;
  std::size_t index = 0;  // In Warp::frames.
  unsigned depth = 0;
  Frame* caller = nullptr;
  const Instruction* call = nullptr;  // In the caller's routine.
  LaneMask lanes = 0;                 // The lanes that have not returned. If there are none, the frame is free.
  std::uint32_t stack_begin = 0;      // A local address.

  [[nodiscard]] std::byte* registers() { return reinterpret_cast<std::byte*>(storage.data()); }
  [[nodiscard]] std::uint32_t stack_end() const { return stack_begin + routine->stack_bytes; }
};

enum class Wait : std::uint8_t { kNone, kYielded, kCollective, kBlockBarrier, kClusterBarrier };

// Lanes of a warp that execute together. A waiting path has executed the instruction before `next`.
struct Path {
  const Instruction* next = nullptr;
  Frame* frame = nullptr;
  LaneMask lanes = 0;
  Wait wait = Wait::kNone;

  [[nodiscard]] const Instruction& last_instruction() const { return next[-1]; }
  [[nodiscard]] Operands last_operands() const { return {last_instruction().slots, frame->registers()}; }
};

struct Block;
struct Cluster;
struct Worker;

struct Warp {
  Path current;  // The executing path. Its `next` is up to date only in a Control::kPaths handler.
  Block* block = nullptr;
  Worker* worker = nullptr;
  bool is_traced = false;  // An observer sets it to receive Observer::on_instruction. A new block clears it.
  bool is_runnable = false;
  bool has_arrived = false;  // At a block barrier.
  unsigned index = 0;        // In the block.
  LaneMask initial_lanes = 0;
  LaneMask live_lanes = 0;
  LaneMask cluster_arrived_lanes = 0;
  std::size_t resident_index = 0;                       // A small number that is unique among the worker's warps.
  std::uint64_t last_progress = 0;                      // Worker::progress at the last iteration of a polling loop.
  boost::container::static_vector<Path, kLanes> paths;  // All except `current`.
  std::vector<std::unique_ptr<Frame>> frames;
  Region local_memory;  // The stacks of the lanes, each of Grid::stack_bytes.
  std::unique_ptr<std::byte[]> local_storage;
  std::array<LaneArray<std::uint32_t>, 3> thread_index{};
};

struct BlockBarrier {
  std::uint32_t waiting_warps = 0;  // A bit for each warp.
  unsigned arrived_warp_count = 0;
  unsigned expected_warp_count = 0;  // 0 stands for all the live warps.
  SyncToken token;
};

struct Block {
  std::vector<Region> shared_regions;  // One for each of Program::shared_variables.
  std::vector<Constant> shared_storage;
  std::vector<Warp> warps;
  Cluster* cluster = nullptr;
  ptx::Extents index{};
  std::uint64_t linear_index = 0;
  unsigned cluster_rank = 0;
  std::size_t resident_index = 0;  // A small number that is unique among the worker's blocks.
  unsigned live_warp_count = 0;
  unsigned waiting_warp_count = 0;  // At any block barrier.
  bool has_woken_warps = false;
  bool has_waited_for_dependency = false;
  std::array<BlockBarrier, 16> barriers{};
};

struct Cluster {
  std::vector<Block> blocks;
  ptx::Extents index{};
  unsigned pending_thread_count = 0;  // The live threads that have not arrived at the cluster barrier.
  SyncToken token;
  AsyncState async;
};

// What the workers of a launch share.
struct Grid {
  const Kernel& kernel;
  const Program& program;
  const LaunchConfig& config;
  Region parameters;
  std::uint32_t stack_bytes = 0;
  std::uint64_t workspace_address = 0;  // Of the barrier that cooperative groups uses to synchronize the grid.
};

// A host thread that executes blocks.
struct Worker {
  Grid& grid;
  std::vector<Observer*> observers;
  bool tracks_initialization = false;  // If false, a store marks its whole region as initialized.
  bool is_concurrent = false;          // Other workers are running.
  std::uint64_t instruction_count = 0;
  std::uint64_t clock = 0;
  std::uint64_t progress = 0;                     // Counts the writes that could end another thread's polling loop.
  const Instruction* last_instruction = nullptr;  // Where a warp last yielded.

  // The global region that each instruction last accessed, by a hash of the instruction, for loads and for writes.
  std::array<std::array<Region*, 256>, 2> region_cache{};

  Region*& get_cached_region(const Instruction& instruction, AccessKind kind) {
    auto& cache = region_cache[kind == AccessKind::kLoad ? 0 : 1];
    return cache[std::bit_cast<std::uintptr_t>(&instruction) / 32 % cache.size()];
  }

  template <class... Parameters, class... Arguments>
  void notify(void (Observer::*event)(Parameters...), Arguments&&... arguments) const {
    for (Observer* observer : observers) (observer->*event)(arguments...);
  }
};

}  // namespace emulator
