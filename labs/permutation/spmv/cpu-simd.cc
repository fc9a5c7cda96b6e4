#include <hwy/cache_control.h>

#include <cstddef>

#include "labs/common/simd/registration.h"
#include "labs/common/simd/threads.h"

namespace problems {
namespace {

// A gather instruction performs one load for each lane, so vectors would not be faster than this scalar loop. It
// prefetches the matrix, because each mispredicted end of a row would otherwise stop the loads that are in flight.
void multiply_rows(const int* offsets, const int* columns, const float* values, const float* x, float* y,
                   std::size_t begin, std::size_t end) {
  constexpr std::size_t kPrefetchDistance = 512;
  constexpr std::size_t kElementsPerLine = 16;
  constexpr std::size_t kLinesPerRow = 3;  // The hardware's prefetcher follows a longer row.
  for (std::size_t row = begin; row < end; ++row) {
    auto i = static_cast<std::size_t>(offsets[row]);
    const auto row_end = static_cast<std::size_t>(offsets[row + 1]);
    for (std::size_t line = 0; line < kLinesPerRow; ++line) {
      hwy::Prefetch(values + i + kPrefetchDistance + line * kElementsPerLine);
      hwy::Prefetch(columns + i + kPrefetchDistance + line * kElementsPerLine);
    }
    float even_sum = 0;
    float odd_sum = 0;
    for (; i + 2 <= row_end; i += 2) {
      even_sum += values[i] * x[columns[i]];
      odd_sum += values[i + 1] * x[columns[i + 1]];
    }
    if (i < row_end) even_sum += values[i] * x[columns[i]];
    y[row] = even_sum + odd_sum;
  }
}

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y, std::size_t n,
           std::size_t row_count) {
  for_each_chunk(row_count, choose_thread_count(n * (sizeof(int) + sizeof(float))),
                 [=](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
                   multiply_rows(offsets, columns, values, x, y, begin, end);
                 });
}

PRIMLAB_SIMD_VARIANTS_WITHOUT_DISPATCH(&solve);

}  // namespace
}  // namespace problems
