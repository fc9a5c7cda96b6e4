// The race detector's record of the accesses to one region.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/analysis/happens_before.h"
#include "emulator/core/zeroed_array.h"

namespace emulator {

// One access by one thread. The default value stands for no access.
class AccessRecord {
 public:
  enum Flag : std::uint8_t {
    kNoFlags = 0,
    kHasBlockScope = 1,
    kIsVolatileStore = 2,
    kIsResultUsed = 4,
    kHoldsUnfencedLock = 8,      // The thread executed no fence after it acquired a lock,
    kHoldsBlockFencedLock = 16,  // or only one with block scope.
  };

  AccessRecord() = default;
  AccessRecord(Segment segment, Site site, unsigned flags)
      : bits_(std::uint64_t{segment} << 32 | flags << kSiteBits | (site >> kSiteBits == 0 ? site : 0)) {}

  // Returns this record of lane 0 for `lane`, with `flags` added.
  [[nodiscard]] AccessRecord for_lane(unsigned lane, unsigned flags = 0) const {
    return std::bit_cast<AccessRecord>(bits_ | lane << kLaneShift | flags << kSiteBits);
  }

  [[nodiscard]] Segment segment() const { return static_cast<Segment>(bits_ >> 32); }
  [[nodiscard]] unsigned lane() const { return bits_ >> kLaneShift & (kLanes - 1); }
  [[nodiscard]] Site site() const { return bits_ & ((1U << kSiteBits) - 1); }
  [[nodiscard]] bool has_flag(Flag flag) const { return (bits_ >> kSiteBits & flag) != 0; }
  [[nodiscard]] bool is_in_thread_segment(AccessRecord other) const { return (bits_ ^ other.bits_) >> kLaneShift == 0; }

 private:
  static constexpr unsigned kSiteBits = 22;
  static constexpr unsigned kLaneShift = 27;

  std::uint64_t bits_ = 0;
};

// What an atomic write leaves for the threads that read it.
struct ReleaseRecord {
  Segment segment;              // The writer's.
  std::array<NodeId, 2> nodes;  // By Scope.
};

// One value for each cell of a region. It is allocated when it is first written.
template <class T>
struct ShadowPlane {
  ZeroedArray<T> cells;
  Segment max_segment = 0;  // No cell has a later one.
};

// Two of a cell's mutually unordered accesses: the latest, and one whose thread is farthest from that in the thread
// hierarchy. A barrier that orders a later access after both of them also orders it after every discarded one.
struct AccessHistory {
  ShadowPlane<AccessRecord> latest;
  ShadowPlane<AccessRecord> farthest;
};

// A plain access by a warp, which has not been entered in the cells.
struct DeferredAccess {
  AccessRecord record;
  Segment barrier_segment;  // The first one after its block's latest barrier.
  LaneMask lanes;
  std::size_t origin;
  std::uint32_t offsets_index;  // In ShadowMemory::deferred_offsets, unless the access is contiguous.
  std::uint8_t bytes;
  bool is_contiguous;
};

// A cell is as large as the smallest access that the region has had.
class ShadowMemory {
 public:
  explicit ShadowMemory(std::size_t region_bytes) : deferred_written_bytes(region_bytes), region_bytes_(region_bytes) {}

  [[nodiscard]] unsigned cell_shift() const { return cell_shift_; }

  // Makes the cells at most 2^`shift` bytes large. Records before `first_segment` may be dropped.
  void limit_cell_size(unsigned shift, Segment first_segment) {
    if (shift < cell_shift_) split_cells(shift, first_segment);
  }

  // Returns the cells of `plane`, to write records of `segment` to them.
  template <class T>
  T* open_plane(ShadowPlane<T>& plane, Segment segment) {
    if (!plane.cells) plane.cells = allocate_zeroed<T>(count_cells(cell_shift_));
    plane.max_segment = std::max(plane.max_segment, segment);
    return plane.cells.get();
  }

  ShadowPlane<AccessRecord> plain_writes;
  AccessHistory plain_reads;
  AccessHistory atomic_writes;
  AccessHistory atomic_reads;
  ShadowPlane<AccessRecord> narrow_writes;  // The latest atomic write with block scope, or volatile store.
  ShadowPlane<ReleaseRecord> releases;

  // In most intervals between barriers or launches, a region is either only read, or each of its bytes is written at
  // most once. Nothing can race then. So accesses are logged, and are entered in the cells only when that stops being
  // true.
  AccessKind deferred_kind = AccessKind::kLoad;
  ByteSet deferred_written_bytes;
  std::vector<DeferredAccess> deferred_accesses;
  std::vector<std::array<std::uint32_t, kLanes>> deferred_offsets;
  Segment deferred_epoch = 0;  // The first segment of that interval.
  Segment direct_epoch = 0;    // The latest interval in which accesses are no longer logged.

  Segment launch_segment = 0;  // The first one of the latest launch that accessed the region.
  std::uint64_t generation = 0;

 private:
  [[nodiscard]] std::size_t count_cells(unsigned shift) const { return (region_bytes_ >> shift) + 1; }
  void split_cells(unsigned shift, Segment first_segment);

  std::size_t region_bytes_;
  unsigned cell_shift_ = 4;
};

}  // namespace emulator
