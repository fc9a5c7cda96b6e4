#include "emulator/interpreter/scheduler.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "emulator/interpreter/faults.h"
#include "emulator/interpreter/resident_cluster.h"
#include "emulator/interpreter/warp_execution.h"

namespace emulator {
namespace {

constexpr std::uint64_t kBlockSliceInstructions = 200'000;

// Returns the index that runs at `position` among `count`. Each group of four runs in the order 0, 2, 1, 3, which
// exposes code that depends on the order of blocks or warps.
std::uint64_t permute_position(std::uint64_t position, std::uint64_t count) {
  if ((position & ~std::uint64_t{3}) + 2 >= count) return position;
  return position % 4 == 1 || position % 4 == 2 ? position ^ 3 : position;
}

void run_block(Worker& worker, Block& block) {
  const std::uint64_t end_count = worker.instruction_count + kBlockSliceInstructions;
  const std::size_t warp_count = block.warps.size();
  do {
    block.has_woken_warps = false;
    for (std::size_t position = 0; position < warp_count; ++position) {
      Warp& warp = block.warps[permute_position(position, warp_count)];
      if (warp.is_runnable) run_warp(warp);
    }
  } while (block.has_woken_warps && worker.instruction_count < end_count);
}

bool has_runnable_warp(const Block& block) { return std::ranges::any_of(block.warps, &Warp::is_runnable); }

}  // namespace

bool Scheduler::admit_cluster() {
  const LaunchConfig& config = worker_.grid.config;
  if (resident_count_ > 0 && (resident_count_ + 1) * compute_volume(config.cluster) > config.max_resident_blocks) {
    return false;
  }
  if (next_position_ >= end_position_) {
    // Concurrent workers claim several clusters at once, so that each accesses consecutive memory.
    const std::uint64_t count =
        worker_.is_concurrent ? std::clamp<std::uint64_t>(queue_.cluster_count / 256, 1, 512) : 1;
    next_position_ = queue_.next_position.fetch_add(count, std::memory_order_relaxed);
    end_position_ = std::min(next_position_ + count, queue_.cluster_count);
    if (next_position_ >= end_position_) return false;
  }
  if (resident_count_ == clusters_.size()) clusters_.push_back(allocate_cluster(worker_, clusters_.size()));
  start_cluster(worker_, *clusters_[resident_count_++], permute_position(next_position_++, queue_.cluster_count));
  return true;
}

void Scheduler::run_round() {
  const std::uint64_t initial_progress = worker_.progress;
  std::size_t unfinished_count = 0;
  for (std::size_t index = 0; index < resident_count_; ++index) {
    Cluster& cluster = *clusters_[index];
    for (Block& block : cluster.blocks) run_block(worker_, block);
    if (std::ranges::none_of(cluster.blocks, &Block::live_warp_count)) continue;
    if (std::ranges::none_of(cluster.blocks, has_runnable_warp)) abort_on_barrier_deadlock(cluster);
    std::swap(clusters_[unfinished_count++], clusters_[index]);
  }
  const std::size_t finished_count = std::exchange(resident_count_, unfinished_count) - unfinished_count;
  finished_cluster_count_ += finished_count;
  if (finished_count > 0) {
    stalled_round_count_ = 0;
  } else if (worker_.grid.program.can_spin) {
    respond_to_stall(worker_.progress != initial_progress);
  }
}

void Scheduler::respond_to_stall(bool has_progressed) {
  // A loop that changes memory can still be waiting for a block that has not started.
  constexpr std::uint64_t kRoundsPerCheck = 32;
  const bool is_due = ++stalled_round_count_ % kRoundsPerCheck == 0;
  if (has_progressed) register_hash_ = 0;
  if (has_progressed && !is_due) return;
  const std::size_t initial_count = resident_count_;
  while (resident_count_ <= initial_count + initial_count / 8 && admit_cluster()) {
  }
  if (resident_count_ > initial_count || has_progressed || !is_due) return;

  // If neither the memory that they poll nor their registers change, the loops cannot end.
  if (const std::size_t hash = hash_registers(); std::exchange(register_hash_, hash) != hash) return;
  for (const Block& block : clusters_.front()->blocks) {
    for (const Warp& warp : block.warps) {
      if (!std::ranges::contains(warp.paths, Wait::kYielded, &Path::wait)) continue;
      abort_on_spin_deadlock(warp, queue_.next_position < queue_.cluster_count);
    }
  }
}

std::size_t Scheduler::hash_registers() const {
  std::size_t hash = 1;
  for (const auto& cluster : std::span(clusters_).first(resident_count_)) {
    for (const Block& block : cluster->blocks) {
      for (const Warp& warp : block.warps) {
        for (const Path& path : warp.paths) {
          const std::string_view bytes(reinterpret_cast<const char*>(path.frame->registers()),
                                       path.frame->routine->frame_bytes);
          hash = hash * 31 + std::hash<std::string_view>{}(bytes) + std::bit_cast<std::uintptr_t>(path.next);
        }
      }
    }
  }
  return hash;
}

bool Scheduler::run_until(std::uint64_t end_count) {
  while (worker_.instruction_count < end_count) {
    if (resident_count_ == 0 && !admit_cluster()) return false;
    run_round();
  }
  return resident_count_ > 0 || next_position_ < end_position_ || queue_.next_position < queue_.cluster_count;
}

void Scheduler::retain_observers(std::vector<Observer*> retained_observers) {
  worker_.observers = std::move(retained_observers);
  worker_.tracks_initialization = false;
  worker_.region_cache = {};
}

}  // namespace emulator
