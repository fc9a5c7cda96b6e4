#include <hwy/contrib/sort/vqsort.h>

#include <cstddef>

#include "labs/common/simd/registration.h"
#include "labs/common/simd/threads.h"

namespace problems {
namespace {

// VQSort sorts a short segment with a sorting network in vector registers.
void solve(unsigned* keys, const int* offsets, std::size_t n, std::size_t segment_count) {
  for_each_chunk(segment_count, choose_thread_count(n * sizeof(unsigned)),
                 [=](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
                   for (std::size_t segment = begin; segment < end; ++segment) {
                     const auto length = static_cast<std::size_t>(offsets[segment + 1] - offsets[segment]);
                     if (length > 1) hwy::VQSort(keys + offsets[segment], length, hwy::SortAscending());
                   }
                 });
}

PRIMLAB_SIMD_VARIANTS_WITHOUT_DISPATCH(&solve);

}  // namespace
}  // namespace problems
