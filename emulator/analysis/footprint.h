#pragma once

#include <vector>

#include "emulator/core/byte_set.h"
#include "emulator/core/region.h"
#include "emulator/interpreter/access_kind.h"

namespace emulator {

// The bytes of one region of global memory that one operation in a stream accesses in one way.
struct Footprint {
  Region* region = nullptr;
  AccessKind kind = AccessKind::kLoad;
  bool is_atomic = false;  // An atomic or polling access, which does not race with another of its sort.

  // In a programmatic dependent launch: the accesses precede the kernel's wait for the previous grid.
  bool precedes_dependency_wait = false;

  Site site = 0;                  // That of the first such access.
  std::vector<ByteRange> ranges;  // Ascending and disjoint.
  bool is_system_scope = false;   // The accesses are atomic with respect to the host too.
};

}  // namespace emulator
