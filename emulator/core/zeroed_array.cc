#include "emulator/core/zeroed_array.h"

#include <sys/mman.h>

namespace emulator {

void request_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
  if (std::align(kHugePageBytes, kHugePageBytes, memory, bytes) != nullptr) {
    madvise(memory, bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
  }
}

}  // namespace emulator
