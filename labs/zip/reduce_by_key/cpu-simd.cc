#include <algorithm>
#include <cstddef>

#include "labs/common/simd/chained_scan.h"
#include "labs/common/simd/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

// Writes the sum of the run that starts at index `head` to `*sum`, and returns the run's end, which is at most `n`.
HWY_INLINE std::size_t sum_run(const unsigned* keys, const float* values, std::size_t head, std::size_t n, float* sum) {
  const hn::ScalableTag<unsigned> key_tag;
  const hn::ScalableTag<float> d;
  const hn::ScalableTag<double> sum_tag;
  const auto key = hn::Set(key_tag, keys[head]);
  auto sums = hn::Zero(sum_tag);
  for (std::size_t i = head;; i += hn::Lanes(d)) {
    const std::size_t count = std::min(hn::Lanes(d), n - i);
    const auto is_outside =
        hn::Or(hn::Ne(load_vector(key_tag, keys + i, count), key), hn::Not(hn::FirstN(key_tag, count)));
    const auto terms =
        hn::IfThenElseZero(hn::RebindMask(d, hn::SetBeforeFirst(is_outside)), load_vector(d, values + i, count));
    sums = hn::Add(sums, hn::Add(hn::PromoteLowerTo(sum_tag, terms), hn::PromoteUpperTo(sum_tag, terms)));
    if (hn::AllFalse(key_tag, is_outside)) continue;
    *sum = static_cast<float>(hn::ReduceSum(sum_tag, sums));
    return i + hn::FindKnownFirstTrue(key_tag, is_outside);
  }
}

// Writes the key and the sum of each run that starts in [begin, end), and returns their number. The last run may extend
// to `n`.
std::size_t sum_runs(const unsigned* keys, const float* values, unsigned* run_keys, float* run_sums, std::size_t begin,
                     std::size_t end, std::size_t n) {
  std::size_t head = begin;
  while (begin > 0 && head < end && keys[head] == keys[begin - 1]) ++head;
  std::size_t run = 0;
  for (; head < end; ++run) {
    run_keys[run] = keys[head];
    head = sum_run(keys, values, head, n, run_sums + run);
  }
  return run;
}

void solve(const unsigned* keys, const float* values, unsigned* out_keys, float* out_values, std::size_t* count,
           std::size_t n) {
  if (choose_thread_count(n * sizeof(float)) == 1) {
    *count = sum_runs(keys, values, out_keys, out_values, 0, n, n);
    return;
  }
  *count = scan_tiles<float>(n, std::size_t{0}, [=](std::size_t begin, std::size_t end, auto exchange_aggregate) {
    unsigned run_keys[kCacheTileSize<float>];
    float run_sums[kCacheTileSize<float>];
    const std::size_t run_count = sum_runs(keys, values, run_keys, run_sums, begin, end, n);
    const std::size_t first_run = exchange_aggregate(run_count);
    std::copy_n(run_keys, run_count, out_keys + first_run);
    std::copy_n(run_sums, run_count, out_values + first_run);
  });
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
