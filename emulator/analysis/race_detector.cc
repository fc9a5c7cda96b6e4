#include "emulator/analysis/race_detector.h"

#include <algorithm>

#include "emulator/analysis/access_recorder.h"

namespace emulator {
namespace {

// Shadow memory outlives a launch, so segments are numbered across launches. Before the numbers run out they start
// again in a new generation, and the shadow memory of earlier generations is discarded.
std::uint64_t segment_generation = 0;

Segment& get_next_segment() {
  static Segment next_segment = 0;
  if (next_segment >= Segment{1} << 30) {
    next_segment = 0;
    ++segment_generation;
  }
  return ++next_segment;
}

}  // namespace

// PTX does not distinguish a flag from data, so the use of the value decides. A volatile load is a flag if it is
// polled. A load that provides the expected value of a compare-and-swap is validated by it, as in NVIDIA's atomicCAS
// loop.
bool is_atomic_access(const MemoryRequest& request) {
  const InstructionInfo& info = *request.instruction->info;
  const ResultUse& use = info.result_use;
  if (info.order.strength == MemoryOrder::kRelaxed || use.is_compare_operand) return true;
  if (info.order.strength == MemoryOrder::kWeak) return false;
  return request.kind != AccessKind::kLoad || info.is_library_code ||
         (request.region->kind == MemoryKind::kShared ? use.controls_loop : use.controls_branch);
}

RaceDetector::RaceDetector() : state_{HappensBefore(get_next_segment())} {}

RaceDetector::~RaceDetector() {
  for (const std::shared_ptr<ShadowMemory>& shadow : accessed_shadows_) {
    shadow->deferred_accesses = decltype(shadow->deferred_accesses){};
    shadow->deferred_offsets = decltype(shadow->deferred_offsets){};
  }
}

ShadowMemory& RaceDetector::get_shadow_memory(Region& region) {
  std::shared_ptr<ShadowMemory>& shadow = region.shadow_memory;
  if (shadow && shadow->launch_segment == state_.order.first_segment() && shadow->generation == segment_generation)
    return *shadow;
  if (!shadow || shadow->generation != segment_generation) shadow = std::make_shared<ShadowMemory>(region.size);
  shadow->generation = segment_generation;
  shadow->launch_segment = state_.order.first_segment();
  return *accessed_shadows_.emplace_back(shadow);
}

void RaceDetector::on_block_start(Block& block) {
  state_.order.start_block(block);
  async_races_.start_block(block);
  state_.locks.resize(std::max(state_.locks.size(), block.warps.back().resident_index + 1));
  for (const Warp& warp : block.warps) state_.locks[warp.resident_index] = {};
}

void RaceDetector::on_unpadded_access(Warp& warp, const MemoryRequest& request) {
  Region& region = *request.region;
  if (region.kind == MemoryKind::kLocal || region.kind == MemoryKind::kConstant) return;
  async_races_.check_access(warp, request);
  const InstructionInfo& info = *request.instruction->info;
  const Block& block = *warp.block;
  const Segment barrier_segment = state_.order.get_barrier_segment(block);
  // No access before the epoch can race with a later one. Only a cluster shares shared memory between blocks.
  const Segment epoch = region.kind != MemoryKind::kShared  ? state_.order.first_segment()
                        : block.cluster->blocks.size() == 1 ? barrier_segment
                                                            : state_.order.get_start_segment(block);
  ShadowMemory& shadow = get_shadow_memory(region);
  shadow.limit_cell_size(static_cast<unsigned>(std::countr_zero(request.bytes | region.address)),
                         state_.order.first_segment());

  if (info.order.releases) state_.order.record_fence(warp, request.lanes, info.order.scope, false, true);
  const bool is_volatile_store =
      info.order.strength == MemoryOrder::kVolatile && request.kind == AccessKind::kStore && !info.is_library_code;
  const AccessRecord record(
      state_.order.get_current_segment(warp), info.site,
      (info.order.scope == Scope::kBlock ? AccessRecord::kHasBlockScope : AccessRecord::kNoFlags) |
          (is_volatile_store ? AccessRecord::kIsVolatileStore : AccessRecord::kNoFlags) |
          (info.result_use.is_used ? AccessRecord::kIsResultUsed : AccessRecord::kNoFlags));
  const bool is_atomic = is_atomic_access(request);
  const bool holds_lock = state_.locks[warp.resident_index].holders != 0;
  if (!is_atomic && !holds_lock && defer_access(shadow, request, record, epoch, barrier_segment)) return;
  if (shadow.direct_epoch < epoch) record_deferred_accesses(shadow, state_.order, epoch);
  check_request(state_, warp, request, epoch, record, is_atomic);
}

// Repeating the access makes it follow the barriers that the issuing threads have passed since they issued it.
void RaceDetector::on_async_access_end(Warp& warp, const MemoryRequest& request, bool is_published_by_issuer) {
  async_races_.set_pending(request, false);
  if (is_published_by_issuer) on_access(warp, request);
}

void RaceDetector::on_fence(Warp& warp, LaneMask lanes, Scope scope) {
  state_.order.record_fence(warp, lanes, scope, true, true);
  for (std::size_t level = 0; level <= std::to_underlying(scope); ++level)
    state_.locks[warp.resident_index].unfenced[level] &= ~lanes;
}

void RaceDetector::on_release(Warp& warp, LaneMask lanes, SyncToken& token) {
  token.node = state_.order.join_nodes(token.node, state_.order.make_release_node(warp, lanes));
}

void RaceDetector::on_acquire(Warp& warp, LaneMask lanes, const SyncToken& token) {
  for_each_lane(lanes, [&](unsigned lane) {
    ThreadOrder& thread = state_.order.get_thread_order(warp, lane);
    thread.acquired = state_.order.join_nodes(thread.acquired, token.node);
  });
}

}  // namespace emulator
