#include "emulator/analysis/access_recorder.h"

namespace emulator {

bool defer_access(ShadowMemory& shadow, const MemoryRequest& request, AccessRecord record, Segment epoch,
                  Segment barrier_segment) {
  if (shadow.direct_epoch >= epoch) return false;
  if (std::exchange(shadow.deferred_epoch, epoch) != epoch) {
    shadow.deferred_accesses.clear();
    shadow.deferred_offsets.clear();
    shadow.deferred_written_bytes.clear();
    shadow.deferred_kind = request.kind;
  }
  constexpr std::size_t kMinLogBytes = 256 << 10;
  const std::size_t log_bytes = shadow.deferred_accesses.size() * sizeof(DeferredAccess) +
                                shadow.deferred_offsets.size() * sizeof(request.offsets);
  if (request.kind != shadow.deferred_kind || log_bytes > kMinLogBytes + 2 * request.region->size) return false;
  if (request.kind == AccessKind::kStore) {
    ByteSet& written_bytes = shadow.deferred_written_bytes;
    const std::size_t disjoint_count = written_bytes.count() + std::size_t{request.bytes} * count_lanes(request.lanes);
    request.for_each_range([&](ByteRange range) { written_bytes.insert(range); });
    if (written_bytes.count() != disjoint_count) return false;
  }
  shadow.deferred_accesses.push_back({record, barrier_segment, request.lanes,
                                      request.is_contiguous ? request.get_offset(0) : request.origin,
                                      static_cast<std::uint32_t>(shadow.deferred_offsets.size()),
                                      static_cast<std::uint8_t>(request.bytes), request.is_contiguous});
  if (!request.is_contiguous) shadow.deferred_offsets.push_back(request.offsets);
  return true;
}

void record_deferred_accesses(ShadowMemory& shadow, const HappensBefore& order, Segment epoch) {
  shadow.direct_epoch = epoch;
  if (std::exchange(shadow.deferred_epoch, 0) != epoch) return;
  const unsigned shift = shadow.cell_shift();
  for (const DeferredAccess& access : shadow.deferred_accesses) {
    const auto for_each_cell = [&](auto record_cell) {
      for_each_lane(access.lanes, [&](unsigned lane) {
        const std::size_t offset =
            access.origin +
            (access.is_contiguous ? lane * access.bytes : shadow.deferred_offsets[access.offsets_index][lane]);
        for (std::size_t cell = offset >> shift; cell < (offset + access.bytes) >> shift; ++cell) {
          record_cell(cell, access.record.for_lane(lane));
        }
      });
    };
    const Segment segment = access.record.segment();
    if (shadow.deferred_kind == AccessKind::kStore) {
      AccessRecord* const writes = shadow.open_plane(shadow.plain_writes, segment);
      for_each_cell([&](std::size_t cell, AccessRecord record) { writes[cell] = record; });
    } else {
      AccessRecorder recorder(shadow, shadow.plain_reads, order, segment, epoch, access.barrier_segment);
      for_each_cell([&](std::size_t cell, AccessRecord record) { recorder.record_access(cell, record); });
    }
  }
}

}  // namespace emulator
