#include "emulator/analysis/request_check.h"

#include <boost/container/static_vector.hpp>

#include <algorithm>
#include <cstring>

#include "emulator/analysis/access_recorder.h"
#include "emulator/analysis/race_report.h"
#include "emulator/interpreter/memory_access.h"

namespace emulator {
namespace {

class RequestCheck {
 public:
  RequestCheck(RaceState& state, Warp& warp, const MemoryRequest& request, ShadowMemory& shadow, Segment epoch,
               AccessRecord record)
      : reported_pairs_(state.reported_pairs),
        order_(state.order),
        warp_(warp),
        request_(request),
        info_(*request.instruction->info),
        shadow_(shadow),
        epoch_(epoch),
        record_(record),
        lock_(state.locks[warp.resident_index]) {}

  void check_plain_access() {
    AccessRecord* const writes = is_write() ? shadow_.open_plane(shadow_.plain_writes, record_.segment()) : nullptr;
    add_conflicting_planes(false);
    if (is_write()) {
      for_each_cell([&](unsigned /*lane*/, std::size_t cell, AccessRecord record) { writes[cell] = record; });
    } else {
      record_accesses(make_recorder(shadow_.plain_reads));
    }
  }

  void check_atomic_access() {
    const bool is_narrow = is_write() && (record_.has_flag(AccessRecord::kHasBlockScope) ||
                                          record_.has_flag(AccessRecord::kIsVolatileStore));
    AccessRecord* const narrow_writes =
        is_narrow ? shadow_.open_plane(shadow_.narrow_writes, record_.segment()) : nullptr;
    add_conflicting_planes(true);
    // The reads that precede a relaxed store have completed if its value or a barrier depends on them.
    const bool releases_reads =
        info_.role == Role::kStore && info_.order.strength == MemoryOrder::kRelaxed && !info_.order.releases;
    const NodeId read_node = releases_reads ? order_.make_read_node(warp_) : 0;
    const bool has_nodes = order_.has_nodes();
    AccessRecorder recorder = make_recorder(is_write() ? shadow_.atomic_writes : shadow_.atomic_reads);
    if (!has_nodes && !is_narrow) {
      record_accesses(recorder);
      return update_locks();
    }
    for_each_cell([&](unsigned lane, std::size_t cell, AccessRecord record) {
      if (has_nodes && request_.kind != AccessKind::kStore) acquire_cell(lane, cell);
      if (has_nodes && is_write()) release_cell(lane, cell, read_node);
      if (is_narrow) narrow_writes[cell] = record;
      recorder.record_access(cell, record);
    });
    update_locks();
  }

 private:
  struct Conflict {
    const AccessRecord* cells;
    bool is_write;
    bool is_atomic;
  };

  [[nodiscard]] bool is_write() const { return request_.kind != AccessKind::kLoad; }

  AccessRecorder make_recorder(AccessHistory& history) {
    return {shadow_, history, order_, record_.segment(), epoch_, order_.get_barrier_segment(*warp_.block)};
  }

  [[gnu::flatten]] void record_accesses(AccessRecorder recorder) {
    for_each_cell(
        [&](unsigned /*lane*/, std::size_t cell, AccessRecord record) { recorder.record_access(cell, record); });
  }

  template <class T>
  [[nodiscard]] const T* get_current_cells(const ShadowPlane<T>& plane) const {
    return plane.max_segment >= epoch_ ? plane.cells.get() : nullptr;
  }

  // The lanes of one request can conflict with each other, so the caller first opens the plane that it writes.
  void add_conflicting_planes(bool is_atomic) {
    is_atomic_ = is_atomic;
    const auto add_plane = [&](const ShadowPlane<AccessRecord>& plane, bool is_write_plane, bool is_atomic_plane) {
      if (const AccessRecord* cells = get_current_cells(plane))
        conflicts_.push_back({cells, is_write_plane, is_atomic_plane});
    };
    const auto add_history = [&](const AccessHistory& history, bool is_write_plane, bool is_atomic_plane) {
      add_plane(history.latest, is_write_plane, is_atomic_plane);
      add_plane(history.farthest, is_write_plane, is_atomic_plane);
    };
    const bool has_block_scope = record_.has_flag(AccessRecord::kHasBlockScope);
    const bool is_volatile_store = record_.has_flag(AccessRecord::kIsVolatileStore);
    add_plane(shadow_.plain_writes, true, false);
    if (is_write()) add_history(shadow_.plain_reads, false, false);
    if (!is_atomic || has_block_scope || is_volatile_store) add_history(shadow_.atomic_writes, true, true);
    if (is_write() && (!is_atomic || has_block_scope)) add_history(shadow_.atomic_reads, false, true);
    if (is_atomic) add_plane(shadow_.narrow_writes, true, true);
  }

  // Checks each cell of the request for races, and then calls `record_cell(lane, cell, record)` for it.
  template <class RecordCell>
  [[gnu::always_inline]] void for_each_cell(RecordCell record_cell) {
    const unsigned shift = shadow_.cell_shift();
    const std::size_t cell_count = request_.bytes >> shift;
    const Segment epoch = epoch_;
    const AccessRecord first_record = record_;
    const std::size_t origin = request_.origin;
    const std::uint32_t* const offsets = request_.offsets.data();
    const std::span<const Conflict> conflicts(conflicts_.data(), conflicts_.size());
    const auto [block_unfenced, device_unfenced] = lock_.unfenced;
    for_each_lane(request_.lanes, [&](unsigned lane) {
      unsigned flags = 0;
      if (has_lane(device_unfenced, lane)) [[unlikely]] {
        flags = has_lane(block_unfenced, lane) ? AccessRecord::kHoldsUnfencedLock : AccessRecord::kHoldsBlockFencedLock;
      }
      const AccessRecord record = first_record.for_lane(lane, flags);
      const std::size_t first_cell = (origin + offsets[lane]) >> shift;
      for (std::size_t cell = first_cell; cell < first_cell + cell_count; ++cell) {
        for (const Conflict& conflict : conflicts) {
          const AccessRecord earlier = conflict.cells[cell];
          if (earlier.segment() >= epoch && !earlier.is_in_thread_segment(record))
            check_pair(lane, cell, earlier, conflict);
        }
        record_cell(lane, cell, record);
      }
    });
  }

  [[nodiscard]] AccessRecord get_record(const ShadowPlane<AccessRecord>& plane, std::size_t cell) const {
    const AccessRecord* const cells = get_current_cells(plane);
    return cells != nullptr && cells[cell].segment() >= epoch_ ? cells[cell] : AccessRecord{};
  }

  [[nodiscard]] bool is_in_other_block(Segment segment) const {
    return (order_.get_warp_id(segment) ^ HappensBefore::get_warp_id(warp_)) >= kLanes;
  }

  // Returns whether the current atomic access is not atomic with respect to the earlier one.
  [[nodiscard]] bool do_atomics_conflict(std::size_t cell, AccessRecord earlier, bool is_earlier_write) const {
    const auto has_either = [&](AccessRecord::Flag flag) { return earlier.has_flag(flag) || record_.has_flag(flag); };
    if (has_either(AccessRecord::kHasBlockScope) && is_in_other_block(earlier.segment())) return true;
    // A volatile store sets a flag if the location is polled, and is otherwise a data access.
    return has_either(AccessRecord::kIsVolatileStore) && is_write() && is_earlier_write &&
           !has_either(AccessRecord::kIsResultUsed) && get_record(shadow_.atomic_reads.latest, cell).segment() == 0 &&
           !get_record(shadow_.atomic_writes.latest, cell).has_flag(AccessRecord::kIsResultUsed);
  }

  // Returns whether the store follows the last atomic operation on its cell, and has seen the result. That operation
  // follows all the others, so the last block may reset the counter that identified it.
  [[nodiscard]] bool follows_last_update(unsigned lane, std::size_t cell) const {
    const AccessRecord last = get_record(shadow_.atomic_writes.latest, cell);
    return request_.kind == AccessKind::kStore && last.has_flag(AccessRecord::kIsResultUsed) &&
           order_.is_ordered_by_barriers({last.segment(), last.lane(), false}, warp_, lane);
  }

  // Returns whether the current store writes the value that the `earlier` store wrote.
  [[nodiscard]] bool stores_same_value(unsigned lane, AccessRecord earlier) const {
    if (info_.role != Role::kStore) return false;
    const auto value = get_stored_bytes(warp_, request_, lane);
    const bool is_same_request = earlier.segment() == record_.segment() && earlier.site() == record_.site() &&
                                 has_lane(request_.lanes, earlier.lane()) &&
                                 request_.offsets[earlier.lane()] == request_.offsets[lane];
    if (is_same_request) return get_stored_bytes(warp_, request_, earlier.lane()) == value;
    return std::memcmp(request_.get_data(lane), value.data(), request_.bytes) == 0;
  }

  [[gnu::noinline]] void check_pair(unsigned lane, std::size_t cell, AccessRecord earlier, const Conflict& conflict) {
    const PastAccess access{earlier.segment(), earlier.lane(), !conflict.is_write};
    if (order_.is_ordered_by_barriers(access, warp_, lane)) return;
    if (is_atomic_ && conflict.is_atomic && !do_atomics_conflict(cell, earlier, conflict.is_write)) return;
    if (conflict.is_atomic && conflict.is_write && follows_last_update(lane, cell)) return;
    const bool is_earlier_store =
        conflict.is_write && (!conflict.is_atomic || earlier.has_flag(AccessRecord::kIsVolatileStore));
    if (is_earlier_store && stores_same_value(lane, earlier)) return;
    const std::pair pair(earlier.site(), request_.instruction);
    if (reported_pairs_.contains(pair)) return;

    // If the earlier holder of a lock lacks its fence, the accesses race when the threads take the lock in reverse.
    const bool has_unfenced_lock =
        has_lane(lock_.holders, lane) &&
        (earlier.has_flag(AccessRecord::kHoldsUnfencedLock) ||
         (earlier.has_flag(AccessRecord::kHoldsBlockFencedLock) && is_in_other_block(earlier.segment())));
    const bool needs_no_fence =
        info_.order.bypasses_cache || request_.region->kind == MemoryKind::kShared || !conflict.is_write;
    if (!has_unfenced_lock && order_.is_ordered_by_fences(access, warp_, lane, needs_no_fence)) return;

    reported_pairs_.insert(pair);
    const AccessRecord read = get_record(shadow_.plain_reads.latest, cell);
    const AccessRecord other_read = get_record(shadow_.plain_reads.farthest, cell);
    // A lost update has a read and a write on one line, by more than one thread.
    const auto is_on_line = [&](AccessRecord other) { return other.segment() != 0 && other.site() == record_.site(); };
    report_race({warp_, request_, lane, earlier, order_.get_warp_id(earlier.segment()), conflict.is_write,
                 conflict.is_atomic,
                 is_write() ? is_on_line(read) && is_on_line(other_read) && has_lane(request_.lanes, read.lane()) &&
                                  request_.offsets[read.lane()] == request_.offsets[lane]
                            : is_on_line(read) && is_on_line(earlier) && read.is_in_thread_segment(earlier),
                 has_unfenced_lock || has_lane(lock_.unfenced[1], lane) ||
                     order_.is_ordered_by_fences(access, warp_, lane, true)});
  }

  void acquire_cell(unsigned lane, std::size_t cell) {
    const ReleaseRecord* const releases = get_current_cells(shadow_.releases);
    if (releases == nullptr || releases[cell].segment < epoch_ || !(info_.result_use.is_used || info_.order.acquires))
      return;
    const ReleaseRecord& release = releases[cell];
    const NodeId block_node = is_in_other_block(release.segment) ? 0 : release.nodes[0];
    const NodeId node = order_.join_nodes(release.nodes[1], block_node);
    if (node == 0) return;
    ThreadOrder& thread = order_.get_thread_order(warp_, lane);
    // NVIDIA's last-block reduction relies on an atomic counter with no fence in the reader.
    if (info_.order.acquires || info_.order.update == MemoryOrder::kArithmetic) {
      thread.acquired = order_.join_nodes(thread.acquired, node);
      return;
    }
    if (!info_.result_use.acquires_lock) thread.observed = order_.join_nodes(thread.observed, node);
    thread.pending = {order_.join_nodes(thread.pending[0], block_node), order_.join_nodes(thread.pending[1], node)};
  }

  void release_cell(unsigned lane, std::size_t cell, NodeId read_node) {
    std::array nodes{order_.get_released_node(warp_, lane, Scope::kBlock),
                     order_.join_nodes(order_.get_released_node(warp_, lane, Scope::kDevice), read_node)};
    if (nodes == decltype(nodes){} && get_current_cells(shadow_.releases) == nullptr) return;
    ReleaseRecord& release = shadow_.open_plane(shadow_.releases, record_.segment())[cell];
    if (request_.kind == AccessKind::kUpdate && release.segment >= epoch_) {
      if (nodes == decltype(nodes){} || fails_to_swap(lane)) return;
      if (!is_in_other_block(release.segment)) nodes[0] = order_.join_nodes(nodes[0], release.nodes[0]);
      nodes[1] = order_.join_nodes(nodes[1], release.nodes[1]);
    }
    release = {record_.segment(), nodes};
  }

  // Returns whether the instruction is a compare-and-swap whose expected value in `lane` is not the one in memory.
  [[nodiscard]] bool fails_to_swap(unsigned lane) const {
    if (info_.order.update != MemoryOrder::kCompareAndSwap) return false;
    const Operands operands(request_.instruction->slots, warp_.current.frame->registers());
    const std::byte* const expected = operands.get<std::byte>(2) + std::size_t{lane} * std::max(request_.bytes, 4U);
    return std::memcmp(request_.get_data(lane), expected, request_.bytes) != 0;
  }

  void update_locks() {
    LaneMask lanes = 0;
    if (info_.result_use.acquires_lock && !info_.order.acquires) {
      for_each_lane(request_.lanes, [&](unsigned lane) { lanes |= (fails_to_swap(lane) ? 0U : 1U) << lane; });
      lock_ = {lock_.holders | lanes, {lock_.unfenced[0] | lanes, lock_.unfenced[1] | lanes}};
    } else if (info_.order.update == MemoryOrder::kExchange) {
      lanes = ~request_.lanes;
      lock_ = {lock_.holders & lanes, {lock_.unfenced[0] & lanes, lock_.unfenced[1] & lanes}};
    }
  }

  RaceState::SitePairs& reported_pairs_;
  HappensBefore& order_;
  Warp& warp_;
  const MemoryRequest& request_;
  const InstructionInfo& info_;
  ShadowMemory& shadow_;
  Segment epoch_;
  AccessRecord record_;
  LockState& lock_;
  bool is_atomic_ = false;
  boost::container::static_vector<Conflict, 8> conflicts_;
};

}  // namespace

void check_request(RaceState& state, Warp& warp, const MemoryRequest& request, Segment epoch, AccessRecord record,
                   bool is_atomic) {
  RequestCheck check(state, warp, request, *request.region->shadow_memory, epoch, record);
  is_atomic ? check.check_atomic_access() : check.check_plain_access();
}

}  // namespace emulator
