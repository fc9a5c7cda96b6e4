// The happens-before relation between the memory accesses of one launch.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "emulator/interpreter/execution_state.h"

namespace emulator {

// A segment is the accesses that one warp makes between two of its synchronization operations. Segments are numbered
// in the order in which they begin, across launches, so a number also serves as a time.
using Segment = std::uint32_t;

// A set of accesses, as a node of a directed acyclic graph; vector clocks over a million threads would be too expensive
// to copy. Node 0 is the empty set.
using NodeId = std::uint32_t;

// What a thread has learned from other threads, and what it has prepared to pass on.
struct ThreadOrder {
  NodeId acquired = 0;               // Happens before the thread's further accesses.
  NodeId observed = 0;               // Seen through a flag without a fence, which does not invalidate the L1 cache.
  std::array<NodeId, 2> pending{};   // By Scope: becomes acquired at a fence of at least that scope.
  std::array<NodeId, 2> released{};  // By Scope: what an atomic write passes to readers within that scope.
};

// An access in `segment` by `lane` of the segment's warp.
struct PastAccess {
  Segment segment;
  unsigned lane;
  bool is_read;
};

class HappensBefore {
 public:
  // The launch's first segment is `next_segment`, which is advanced as further ones begin.
  explicit HappensBefore(Segment& next_segment) : next_segment_(next_segment), first_segment_(next_segment) {}

  [[nodiscard]] Segment first_segment() const { return first_segment_; }

  // Returns the segment that `warp` is in, and begins one if necessary.
  Segment get_current_segment(const Warp& warp) {
    Segment& segment = warps_[warp.resident_index].segment;
    if (segment < get_barrier_segment(*warp.block)) {
      segment = next_segment_++;
      warp_ids_.push_back(get_warp_id(warp));
    }
    return segment;
  }

  // A warp's identifier is 32 times the linear index of its block, plus its index in the block.
  static std::uint32_t get_warp_id(const Warp& warp) {
    return static_cast<std::uint32_t>(warp.block->linear_index * kLanes + warp.index);
  }
  [[nodiscard]] std::uint32_t get_warp_id(Segment segment) const { return warp_ids_[segment - first_segment_]; }

  // Return the first segment after the start of `block`, and after its latest barrier.
  [[nodiscard]] Segment get_start_segment(const Block& block) const { return blocks_[block.resident_index].start; }
  [[nodiscard]] Segment get_barrier_segment(const Block& block) const { return blocks_[block.resident_index].barrier; }

  void start_block(const Block& block);
  void record_block_barrier(const Block& block);
  void record_warp_barrier(const Warp& warp, LaneMask lanes);

  // Records a fence by `lanes`, with its acquire half, its release half or both.
  void record_fence(const Warp& warp, LaneMask lanes, Scope scope, bool acquires, bool releases);

  // Returns a node with everything that happens before the next instruction of any of `lanes`.
  NodeId make_release_node(const Warp& warp, LaneMask lanes);

  // Returns a node with the reads that `warp` has made, and those that its block made before its latest barrier.
  NodeId make_read_node(const Warp& warp);

  // Returns the state of `lane`, to add nodes to it.
  ThreadOrder& get_thread_order(const Warp& warp, unsigned lane);

  // Returns what an atomic write by `lane` passes to readers within `scope`.
  NodeId get_released_node(const Warp& warp, unsigned lane, Scope scope);

  NodeId join_nodes(NodeId first, NodeId second);
  [[nodiscard]] bool has_nodes() const { return nodes_.size() > 1; }

  // Return whether `access` happens before the next instruction of `lane`: by program order and barriers, or by fences
  // and flags. With `includes_observed`, the reader of a flag needs no fence.
  [[nodiscard]] bool is_ordered_by_barriers(PastAccess access, const Warp& warp, unsigned lane) const;
  bool is_ordered_by_fences(PastAccess access, const Warp& warp, unsigned lane, bool includes_observed);

 private:
  // Element [a][b] is the first segment whose accesses by lane b do not happen before lane a.
  using LaneSegments = std::array<std::array<Segment, kLanes>, kLanes>;

  // The barriers that a warp has passed.
  struct BarrierHistory {
    std::uint32_t warp_id = 0;
    Segment block_barrier = 0;
    Segment warp_barrier = 0;
    std::shared_ptr<const LaneSegments> lane_barriers;  // Only after a warp barrier with a partial mask.

    // Returns whether the barriers order `access`, by the warp `access_warp_id`, before `lane`.
    [[nodiscard]] bool orders(PastAccess access, std::uint32_t access_warp_id, unsigned lane) const;
  };

  struct Fence {
    BarrierHistory barriers;
    bool covers_only_reads = false;
  };

  // The union of its parents and, if `fence` is not 0, of what precedes that fence in each of `lanes`.
  struct Node {
    Segment end = 0;  // It contains no access in this segment or a later one.
    std::array<NodeId, 2> parents{};
    std::uint32_t fence = 0;
    LaneMask lanes = 0;
    std::uint32_t traversal = 0;  // The latest one that visited it.
  };

  struct WarpState {
    Segment segment = 0;
    BarrierHistory barriers;
    LaneMask ordered_lanes = 0;  // The lanes whose element of `threads` is in use.
    std::array<ThreadOrder, kLanes> threads{};
  };

  struct BlockState {
    Segment start = 0;
    Segment barrier = 0;
    ThreadOrder order;  // The union over its threads at its latest barrier.
  };

  // The fence nodes that a root reaches, by the linear index of their block.
  struct FenceIndex {
    NodeId root = 0;
    boost::unordered_flat_map<std::uint32_t, std::vector<NodeId>> nodes_by_block;
  };

  NodeId add_node(const Node& node);
  std::uint32_t add_fence(const Warp& warp, bool covers_only_reads);
  void merge_order(ThreadOrder& destination, const ThreadOrder& source);
  [[nodiscard]] bool covers(const Node& node, PastAccess access) const;
  bool contains(NodeId root, PastAccess access);
  const FenceIndex& index_fences(NodeId root);

  Segment& next_segment_;
  Segment first_segment_;
  std::vector<std::uint32_t> warp_ids_;  // By segment.
  std::vector<WarpState> warps_;
  std::vector<BlockState> blocks_;
  std::vector<Node> nodes_{1};
  std::vector<Fence> fences_{1};
  std::uint32_t traversal_ = 0;
  std::vector<NodeId> unvisited_nodes_;
  std::array<FenceIndex, 4> fence_indices_;  // The most recently built first.
};

}  // namespace emulator
