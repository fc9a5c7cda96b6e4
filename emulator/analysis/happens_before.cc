#include "emulator/analysis/happens_before.h"

#include <algorithm>
#include <utility>

namespace emulator {

bool HappensBefore::BarrierHistory::orders(PastAccess access, std::uint32_t access_warp_id, unsigned lane) const {
  if (access_warp_id / kLanes != warp_id / kLanes) return false;
  if (access.segment < block_barrier) return true;
  return access_warp_id == warp_id && (access.lane == lane || access.segment < warp_barrier ||
                                       (lane_barriers && access.segment < (*lane_barriers)[lane][access.lane]));
}

void HappensBefore::start_block(const Block& block) {
  blocks_.resize(std::max(blocks_.size(), block.resident_index + 1));
  warps_.resize(std::max(warps_.size(), block.warps.back().resident_index + 1));
  blocks_[block.resident_index] = {next_segment_, next_segment_, {}};
  for (const Warp& warp : block.warps) {
    warps_[warp.resident_index].barriers = {get_warp_id(warp), next_segment_};
    warps_[warp.resident_index].ordered_lanes = 0;
  }
}

void HappensBefore::record_block_barrier(const Block& block) {
  BlockState& block_state = blocks_[block.resident_index];
  block_state.barrier = next_segment_;
  for (const Warp& warp : block.warps) {
    WarpState& state = warps_[warp.resident_index];
    state.barriers.block_barrier = next_segment_;
    for_each_lane(std::exchange(state.ordered_lanes, 0),
                  [&](unsigned lane) { merge_order(block_state.order, state.threads[lane]); });
  }
}

void HappensBefore::record_warp_barrier(const Warp& warp, LaneMask lanes) {
  WarpState& state = warps_[warp.resident_index];
  state.segment = 0;
  if (lanes == warp.live_lanes) {
    state.barriers.warp_barrier = next_segment_;
    state.barriers.lane_barriers.reset();
  } else {
    const auto& previous = state.barriers.lane_barriers;
    auto segments = previous ? std::make_shared<LaneSegments>(*previous) : std::make_shared<LaneSegments>();
    std::array<Segment, kLanes> merged{};
    for_each_lane(lanes, [&](unsigned lane) {
      std::ranges::transform(merged, (*segments)[lane], merged.begin(), std::ranges::max);
      merged[lane] = next_segment_;
    });
    for_each_lane(lanes, [&](unsigned lane) { (*segments)[lane] = merged; });
    state.barriers.lane_barriers = std::move(segments);
  }
  if ((state.ordered_lanes & lanes) == 0) return;
  ThreadOrder merged_order;
  for_each_lane(state.ordered_lanes & lanes, [&](unsigned lane) { merge_order(merged_order, state.threads[lane]); });
  for_each_lane(lanes, [&](unsigned lane) { state.threads[lane] = merged_order; });
  state.ordered_lanes |= lanes;
}

void HappensBefore::record_fence(const Warp& warp, LaneMask lanes, Scope scope, bool acquires, bool releases) {
  const ThreadOrder& block_order = blocks_[warp.block->resident_index].order;
  const std::uint32_t fence = releases ? add_fence(warp, false) : 0;
  for_each_lane(lanes, [&](unsigned lane) {
    ThreadOrder& order = get_thread_order(warp, lane);
    for (std::size_t level = 0; acquires && level <= std::to_underlying(scope); ++level) {
      const NodeId pending = join_nodes(std::exchange(order.pending[level], 0), block_order.pending[level]);
      order.acquired = join_nodes(order.acquired, pending);
    }
    if (!releases) return;
    const NodeId node = add_node({next_segment_, {order.acquired, block_order.acquired}, fence, LaneMask{1} << lane});
    std::fill_n(order.released.begin(), std::to_underlying(scope) + 1, node);
  });
}

NodeId HappensBefore::make_release_node(const Warp& warp, LaneMask lanes) {
  const WarpState& state = warps_[warp.resident_index];
  NodeId acquired = 0;
  for_each_lane(lanes & state.ordered_lanes,
                [&](unsigned lane) { acquired = join_nodes(acquired, state.threads[lane].acquired); });
  return add_node(
      {next_segment_, {acquired, blocks_[warp.block->resident_index].order.acquired}, add_fence(warp, false), lanes});
}

NodeId HappensBefore::make_read_node(const Warp& warp) {
  return add_node({next_segment_, {}, add_fence(warp, true), kAllLanes});
}

ThreadOrder& HappensBefore::get_thread_order(const Warp& warp, unsigned lane) {
  WarpState& state = warps_[warp.resident_index];
  if (!has_lane(state.ordered_lanes, lane)) state.threads[lane] = {};
  state.ordered_lanes |= LaneMask{1} << lane;
  return state.threads[lane];
}

// It includes the block's node, because one thread may execute the fence and another set the flag after a barrier.
NodeId HappensBefore::get_released_node(const Warp& warp, unsigned lane, Scope scope) {
  const WarpState& state = warps_[warp.resident_index];
  const std::size_t level = std::to_underlying(scope);
  return join_nodes(has_lane(state.ordered_lanes, lane) ? state.threads[lane].released[level] : 0,
                    blocks_[warp.block->resident_index].order.released[level]);
}

NodeId HappensBefore::join_nodes(NodeId first, NodeId second) {
  const auto is_superset = [&](NodeId superset, NodeId subset) {
    return subset == 0 || superset == subset || std::ranges::contains(nodes_[superset].parents, subset);
  };
  if (is_superset(first, second)) return first;
  if (is_superset(second, first)) return second;
  const Node& last = nodes_.back();
  if (last.fence == 0 && last.parents == std::array{first, second}) return static_cast<NodeId>(nodes_.size() - 1);
  return add_node({std::max(nodes_[first].end, nodes_[second].end), {first, second}});
}

bool HappensBefore::is_ordered_by_barriers(PastAccess access, const Warp& warp, unsigned lane) const {
  return warps_[warp.resident_index].barriers.orders(access, get_warp_id(access.segment), lane);
}

bool HappensBefore::is_ordered_by_fences(PastAccess access, const Warp& warp, unsigned lane, bool includes_observed) {
  const WarpState& state = warps_[warp.resident_index];
  const auto is_known = [&](const ThreadOrder& order) {
    return contains(order.acquired, access) || (includes_observed && contains(order.observed, access));
  };
  return (has_lane(state.ordered_lanes, lane) && is_known(state.threads[lane])) ||
         is_known(blocks_[warp.block->resident_index].order);
}

NodeId HappensBefore::add_node(const Node& node) {
  nodes_.push_back(node);
  return static_cast<NodeId>(nodes_.size() - 1);
}

std::uint32_t HappensBefore::add_fence(const Warp& warp, bool covers_only_reads) {
  warps_[warp.resident_index].segment = 0;
  fences_.push_back({warps_[warp.resident_index].barriers, covers_only_reads});
  return static_cast<std::uint32_t>(fences_.size() - 1);
}

void HappensBefore::merge_order(ThreadOrder& destination, const ThreadOrder& source) {
  destination.acquired = join_nodes(destination.acquired, source.acquired);
  destination.observed = join_nodes(destination.observed, source.observed);
  for (std::size_t level = 0; level < source.pending.size(); ++level) {
    destination.pending[level] = join_nodes(destination.pending[level], source.pending[level]);
    destination.released[level] = join_nodes(destination.released[level], source.released[level]);
  }
}

bool HappensBefore::covers(const Node& node, PastAccess access) const {
  const Fence& fence = fences_[node.fence];
  if (node.fence == 0 || access.segment >= node.end || (fence.covers_only_reads && !access.is_read)) return false;
  const unsigned lane = has_lane(node.lanes, access.lane) ? access.lane : get_first_lane(node.lanes);
  return fence.barriers.orders(access, get_warp_id(access.segment), lane);
}

// The fence is usually near the root, as with a lock. If it is not, as when the last block reads the result of every
// other block, many accesses will be looked up in the same root, so that is indexed.
bool HappensBefore::contains(NodeId root, PastAccess access) {
  constexpr std::size_t kMaxSearchedNodes = 128;
  if (nodes_[root].end <= access.segment) return false;
  if (!std::ranges::contains(fence_indices_, root, &FenceIndex::root)) {
    ++traversal_;
    unvisited_nodes_.assign(1, root);
    std::size_t index = 0;
    for (; index < std::min(unvisited_nodes_.size(), kMaxSearchedNodes); ++index) {
      const Node& node = nodes_[unvisited_nodes_[index]];
      if (covers(node, access)) return true;
      for (const NodeId parent : node.parents) {
        if (nodes_[parent].end > access.segment && std::exchange(nodes_[parent].traversal, traversal_) != traversal_) {
          unvisited_nodes_.push_back(parent);
        }
      }
    }
    if (index == unvisited_nodes_.size()) return false;
  }
  const auto& nodes_by_block = index_fences(root).nodes_by_block;
  const auto entry = nodes_by_block.find(get_warp_id(access.segment) / kLanes);
  return entry != nodes_by_block.end() &&
         std::ranges::any_of(entry->second, [&](NodeId node) { return covers(nodes_[node], access); });
}

const HappensBefore::FenceIndex& HappensBefore::index_fences(NodeId root) {
  const auto cached = std::ranges::find(fence_indices_, root, &FenceIndex::root);
  if (cached != fence_indices_.end()) return *cached;
  std::ranges::rotate(fence_indices_, fence_indices_.end() - 1);
  FenceIndex& index = fence_indices_.front() = {.root = root};
  ++traversal_;
  for (unvisited_nodes_.assign(1, root); !unvisited_nodes_.empty();) {
    const NodeId id = unvisited_nodes_.back();
    unvisited_nodes_.pop_back();
    Node& node = nodes_[id];
    if (id == 0 || std::exchange(node.traversal, traversal_) == traversal_) continue;
    if (node.fence != 0) index.nodes_by_block[fences_[node.fence].barriers.warp_id / kLanes].push_back(id);
    unvisited_nodes_.append_range(node.parents);
  }
  return index;
}

}  // namespace emulator
