#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cstddef>
#include <limits>

#include "labs/common/simd/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

// Writes the `k` greatest of the `n` elements of `in` to the start of `candidates`, which must have more than `k`
// elements plus one vector. Only the elements above a threshold are kept, and it rises each time `candidates` is full.
void select_candidates(const float* in, std::size_t n, std::size_t k, float* candidates, std::size_t capacity) {
  const hn::ScalableTag<float> d;
  float threshold = -std::numeric_limits<float>::infinity();
  std::fill_n(candidates, k, threshold);
  std::size_t candidate_count = k;
  for (std::size_t i = 0; i < n; i += hn::Lanes(d)) {
    const std::size_t count = std::min(hn::Lanes(d), n - i);
    const auto values = load_vector(d, in + i, count);
    const auto is_candidate = hn::And(hn::Gt(values, hn::Set(d, threshold)), hn::FirstN(d, count));
    if (!hn::AllFalse(d, is_candidate))
      candidate_count += hn::CompressStore(values, is_candidate, d, candidates + candidate_count);
    if (candidate_count + hn::Lanes(d) > capacity || i + count == n) {
      hwy::VQSelect(candidates, candidate_count, k - 1, hwy::SortDescending());
      threshold = candidates[k - 1];
      candidate_count = k;
    }
  }
}

void solve(const float* in, float* out, std::size_t n, std::size_t k) {
  const std::size_t thread_count = choose_thread_count(n * sizeof(float));
  const std::size_t capacity = 2 * k + 1024;
  auto* const candidates = bench::scratch<float>(thread_count * capacity);
  auto* const finalists = bench::scratch<float>(thread_count * k);
  for_each_chunk(n, thread_count, [=](std::size_t chunk, std::size_t begin, std::size_t end) {
    select_candidates(in + begin, end - begin, k, candidates + chunk * capacity, capacity);
    std::copy_n(candidates + chunk * capacity, k, finalists + chunk * k);
  });
  hwy::VQSelect(finalists, thread_count * k, k - 1, hwy::SortDescending());
  hwy::VQSort(finalists, k, hwy::SortDescending());
  std::copy_n(finalists, k, out);
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
