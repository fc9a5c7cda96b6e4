#include <hwy/cache_control.h>

#include <algorithm>
#include <cstddef>

#include "labs/common/simd/registration.h"
#include "labs/common/simd/threads.h"

namespace problems {
namespace {

// Adds the samples in[begin] to in[end - 1] to `CopyCount` interleaved histograms. Consecutive samples use different
// copies, so that equal samples do not wait for each other's increments.
template <std::size_t CopyCount>
void count_samples(const int* in, std::size_t begin, std::size_t end, unsigned* counts) {
  constexpr std::size_t kSamplesPerLine = 16;
  constexpr std::size_t kPrefetchDistance = 512;
  std::size_t i = begin;
  for (; i + kSamplesPerLine <= end; i += kSamplesPerLine) {
    hwy::Prefetch(in + i + kPrefetchDistance);
    for (std::size_t j = 0; j < kSamplesPerLine; ++j) {
      ++counts[static_cast<std::size_t>(in[i + j]) * CopyCount + j % CopyCount];
    }
  }
  for (; i < end; ++i) ++counts[static_cast<std::size_t>(in[i]) * CopyCount];
}

// A vector scatter loses the increments of lanes with equal samples, so the samples are counted by scalar code.
template <std::size_t CopyCount>
void compute_histogram(const int* in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  const std::size_t thread_count = choose_thread_count(n * sizeof(int));
  const std::size_t counter_count = bin_count * CopyCount;
  auto* const private_counts = bench::scratch<unsigned>(thread_count * counter_count);
  for_each_chunk(n, thread_count, [=](std::size_t chunk, std::size_t begin, std::size_t end) {
    std::fill_n(private_counts + chunk * counter_count, counter_count, 0);
    count_samples<CopyCount>(in, begin, end, private_counts + chunk * counter_count);
  });
  for_each_thread_range(bin_count, thread_count * sizeof(unsigned), [=](std::size_t begin, std::size_t end) {
    std::fill(counts + begin, counts + end, 0);
    for (std::size_t chunk = 0; chunk < thread_count; ++chunk) {
      for (std::size_t i = begin * CopyCount; i < end * CopyCount; ++i) {
        counts[i / CopyCount] += private_counts[chunk * counter_count + i];
      }
    }
  });
}

void solve(const int* in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  constexpr std::size_t kMaxReplicatedBinCount = 1024;  // Four copies of these fit in the L1 cache.
  (bin_count <= kMaxReplicatedBinCount ? compute_histogram<4> : compute_histogram<1>)(in, counts, n, bin_count);
}

PRIMLAB_SIMD_VARIANTS_WITHOUT_DISPATCH(&solve);

}  // namespace
}  // namespace problems
