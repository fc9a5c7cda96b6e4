// Detects the host's accesses to device memory, and to managed or pinned memory that pending operations use, by page
// protection. It also implements handle_host_fault.
#pragma once

#include "emulator/core/region.h"

namespace emulator::runtime {

inline bool is_host_accessible(const Region& region) {
  return region.kind == MemoryKind::kManaged || region.kind == MemoryKind::kPinned;
}

// Removes the protection of managed and pinned memory. It must precede the execution or completion of an operation.
void unprotect_host_memory();

// Protects the pages with pending accesses, if unprotect_host_memory has been called since the last call.
void protect_host_memory();

// Renews the limit on the time that is spent on accesses to the unused bytes of protected pages.
void reset_single_step_budget();

}  // namespace emulator::runtime
