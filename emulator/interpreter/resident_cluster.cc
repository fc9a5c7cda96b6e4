#include "emulator/interpreter/resident_cluster.h"

#include <algorithm>

#include "emulator/core/alignment.h"
#include "emulator/interpreter/address_windows.h"
#include "emulator/interpreter/calls.h"

namespace emulator {
namespace {

ptx::Extents split_index(std::uint64_t index, const ptx::Extents& extents) {
  if (index < extents[0]) return {static_cast<std::uint32_t>(index), 0, 0};
  const auto row = static_cast<std::uint32_t>(index / extents[0]);
  return {static_cast<std::uint32_t>(index % extents[0]), row % extents[1], row / extents[1]};
}

void allocate_shared_memory(const Grid& grid, Block& block) {
  std::vector<std::size_t> offsets;
  std::size_t total_bytes = 0;
  for (const SharedVariable& variable : grid.program.shared_variables) {
    const std::size_t bytes = offsets.size() == kDynamicSharedIndex ? grid.config.dynamic_shared_bytes : variable.bytes;
    block.shared_regions.push_back(
        {variable.address, bytes, nullptr, MemoryKind::kShared, variable.name, ByteSet(bytes)});
    offsets.push_back(total_bytes + variable.address % 64);
    total_bytes = align_up<std::size_t>(offsets.back() + bytes, 64);
  }
  block.shared_storage.resize(total_bytes / sizeof(Constant) + 1);
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    block.shared_regions[index].data = reinterpret_cast<std::byte*>(block.shared_storage.data()) + offsets[index];
  }
}

void allocate_warps(Worker& worker, Block& block) {
  const Grid& grid = worker.grid;
  const std::uint64_t thread_count = compute_volume(grid.config.block);
  const std::size_t local_bytes = std::size_t{grid.stack_bytes} * kLanes;
  block.warps.resize((thread_count + kLanes - 1) / kLanes);
  for (unsigned index = 0; index < block.warps.size(); ++index) {
    Warp& warp = block.warps[index];
    warp.block = &block;
    warp.worker = &worker;
    warp.index = index;
    warp.resident_index = block.resident_index * block.warps.size() + index;
    warp.local_storage = std::make_unique_for_overwrite<std::byte[]>(local_bytes);
    warp.local_memory = {0, local_bytes, warp.local_storage.get(), MemoryKind::kLocal, {}, ByteSet(local_bytes)};
    for (unsigned lane = 0; lane < kLanes && index * kLanes + lane < thread_count; ++lane) {
      warp.initial_lanes |= LaneMask{1} << lane;
      const ptx::Extents thread_index = split_index(index * kLanes + lane, grid.config.block);
      for (std::size_t dimension = 0; dimension < 3; ++dimension) {
        warp.thread_index[dimension][lane] = thread_index[dimension];
      }
    }
  }
}

}  // namespace

std::unique_ptr<Cluster> allocate_cluster(Worker& worker, std::size_t resident_index) {
  auto cluster = std::make_unique<Cluster>();
  cluster->blocks.resize(compute_volume(worker.grid.config.cluster));
  for (unsigned rank = 0; rank < cluster->blocks.size(); ++rank) {
    Block& block = cluster->blocks[rank];
    block.cluster = cluster.get();
    block.cluster_rank = rank;
    block.resident_index = resident_index * cluster->blocks.size() + rank;
    allocate_shared_memory(worker.grid, block);
    allocate_warps(worker, block);
  }
  return cluster;
}

void start_cluster(Worker& worker, Cluster& cluster, std::uint64_t linear_index) {
  const LaunchConfig& config = worker.grid.config;
  const auto& [size_x, size_y, size_z] = config.cluster;
  cluster.index =
      split_index(linear_index, {config.grid[0] / size_x, config.grid[1] / size_y, config.grid[2] / size_z});
  cluster.pending_thread_count = static_cast<unsigned>(cluster.blocks.size() * compute_volume(config.block));
  cluster.token = {};
  cluster.async = {};
  for (Block& block : cluster.blocks) {
    const auto [x, y, z] = split_index(block.cluster_rank, config.cluster);
    block.index = {cluster.index[0] * size_x + x, cluster.index[1] * size_y + y, cluster.index[2] * size_z + z};
    block.linear_index =
        (std::uint64_t{block.index[2]} * config.grid[1] + block.index[1]) * config.grid[0] + block.index[0];
    block.live_warp_count = static_cast<unsigned>(block.warps.size());
    block.has_waited_for_dependency = false;
    block.barriers = {};
    for (Region& region : block.shared_regions) region.is_freed = false;
    for (Warp& warp : block.warps) warp.is_traced = false;
    worker.notify(&Observer::on_block_start, block);
    for (Warp& warp : block.warps) {
      warp.live_lanes = warp.initial_lanes;
      warp.cluster_arrived_lanes = 0;
      warp.is_runnable = true;
      enter_routine(warp, *worker.grid.program.entry, warp.live_lanes, nullptr);
      warp.paths.push_back(warp.current);
    }
  }
}

}  // namespace emulator
