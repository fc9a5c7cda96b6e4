// The accesses to one region by operations that the host has not waited for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "emulator/core/byte_set.h"
#include "emulator/core/sites.h"
#include "emulator/runtime/stream_order.h"

namespace emulator::runtime {

enum class OperationType : std::uint8_t { kKernel, kTransfer, kAllocation, kFree, kHostAccess };

// Describes an operation for a finding.
struct Accessor {
  const char* name = "";  // Such as "kernel scan" or "cudaMemcpyAsync". It is never deallocated.
  Site site = 0;
  Site launch_site = 0;  // Set if `site` is in a kernel.
  OperationType operation = OperationType::kKernel;
  QueueType queue = QueueType::kHost;
};

struct AccessMode {
  bool is_write = false;
  bool is_atomic = false;
  bool is_system_scope = false;

  bool operator==(const AccessMode&) const = default;
};

// An earlier access to `range` that races with a new one.
struct Conflict {
  ByteRange range;
  AccessMode mode;
  Accessor accessor;
  Epoch epoch;
};

// For each timeline, mode and byte it stores only the last access: an operation that is not ordered after an earlier
// one is not ordered after the last one either. So its size does not grow with the number of operations.
class PendingAccesses {
 public:
  // Returns the first conflict of an access to `ranges` in each timeline and mode. `ranges` is ascending and disjoint.
  [[nodiscard]] std::vector<Conflict> find_conflicts(std::span<const ByteRange> ranges, AccessMode mode,
                                                     const VectorClock& predecessors) const;

  // Records an access to `ranges` by the operation `epoch`, which is the last of its timeline.
  void record(std::span<const ByteRange> ranges, AccessMode mode, const Epoch& epoch, const Accessor& accessor);

  // Discards the accesses of the operations that the host has waited for.
  void discard_completed();

  // Returns ranges, which may overlap, that cover the writes or the reads. They are in units of `page_bytes`, and the
  // region starts `page_offset` bytes into page 0.
  [[nodiscard]] std::vector<ByteRange> list_pages(bool is_write, std::size_t page_bytes, std::size_t page_offset) const;

  [[nodiscard]] std::size_t count_segments() const;

 private:
  struct Segment {
    std::size_t begin;
    std::size_t end;
    std::uint64_t tick;
    Accessor accessor;
  };

  struct History {
    std::shared_ptr<Timeline> timeline;
    AccessMode mode;
    std::uint64_t last_tick = 0;
    std::uint64_t discarded_tick = 0;
    std::vector<Segment> segments;  // Ascending and disjoint.
  };

  std::vector<History> histories_;
};

}  // namespace emulator::runtime
