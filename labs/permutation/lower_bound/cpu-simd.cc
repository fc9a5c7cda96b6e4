#include <algorithm>
#include <cstddef>

#include "labs/common/simd/registration.h"
#include "labs/common/simd/threads.h"

namespace problems {
namespace {

// Searches for `BatchSize` queries. The searches have no branches and take each step together, so that their load
// latencies overlap. A gather instruction performs one load for each lane, so vectors would not be faster.
template <std::size_t BatchSize>
void search_batch(const unsigned* table, const unsigned* queries, unsigned* out, std::size_t table_size) {
  const unsigned* begins[BatchSize];
  std::fill_n(begins, BatchSize, table);
  for (std::size_t size = table_size; size > 0; size /= 2) {
    for (std::size_t i = 0; i < BatchSize; ++i) {
      begins[i] += (size - size / 2) & (std::size_t{0} - (begins[i][size / 2] < queries[i]));
    }
  }
  for (std::size_t i = 0; i < BatchSize; ++i) out[i] = static_cast<unsigned>(begins[i] - table);
}

void solve(const unsigned* table, const unsigned* queries, unsigned* out, std::size_t table_size, std::size_t n) {
  constexpr std::size_t kBatchSize = 16;
  for_each_thread_range(n, 2 * sizeof(unsigned), [=](std::size_t begin, std::size_t end) {
    std::size_t i = begin;
    for (; i + kBatchSize <= end; i += kBatchSize) search_batch<kBatchSize>(table, queries + i, out + i, table_size);
    for (; i < end; ++i) search_batch<1>(table, queries + i, out + i, table_size);
  });
}

PRIMLAB_SIMD_VARIANTS_WITHOUT_DISPATCH(&solve);

}  // namespace
}  // namespace problems
