#include <cstddef>

#include "labs/common/simd/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

// Every load is masked, so that the end of the loop is the only branch that depends on a segment's length.
void sum_segments(const float* in, const int* offsets, float* out, std::size_t begin, std::size_t end) {
  constexpr std::size_t kPrefetchDistance = 512;
  const hn::ScalableTag<float> d;
  const hn::ScalableTag<double> sum_tag;
  for (std::size_t segment = begin; segment < end; ++segment) {
    const auto segment_end = static_cast<std::size_t>(offsets[segment + 1]);
    auto sums = hn::Zero(sum_tag);
    for (auto i = static_cast<std::size_t>(offsets[segment]); i < segment_end; i += hn::Lanes(d)) {
      hwy::Prefetch(in + i + kPrefetchDistance);
      const auto terms = hn::LoadN(d, in + i, segment_end - i);
      sums = hn::Add(sums, hn::Add(hn::PromoteLowerTo(sum_tag, terms), hn::PromoteUpperTo(sum_tag, terms)));
    }
    out[segment] = static_cast<float>(hn::ReduceSum(sum_tag, sums));
  }
}

void solve(const float* in, const int* offsets, float* out, std::size_t n, std::size_t segment_count) {
  for_each_chunk(
      segment_count, choose_thread_count(n * sizeof(float)),
      [=](std::size_t /*chunk*/, std::size_t begin, std::size_t end) { sum_segments(in, offsets, out, begin, end); });
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
