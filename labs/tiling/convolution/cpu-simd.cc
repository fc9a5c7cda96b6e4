// Each vector holds consecutive outputs of one row. Only the columns near the left and right edges need bounds checks.
#include <algorithm>
#include <cstddef>

#include "labs/common/simd/vectors.h"
#include "labs/tiling/convolution/functor.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

void convolve_row(const float* in, const float* filter, float* out, std::size_t row_count, std::size_t column_count,
                  std::size_t row) {
  const hn::ScalableTag<float> d;
  const std::size_t interior_begin = std::min<std::size_t>(kFilterRadius, column_count);
  const std::size_t interior_end = std::max(interior_begin, column_count - interior_begin);
  float* const out_row = out + row * column_count;
  const auto convolve_edge = [&](std::size_t begin, std::size_t end) {
    for (std::size_t column = begin; column < end; ++column) {
      out_row[column] = convolve_element(in, filter, row_count, column_count, row, column);
    }
  };
  const auto convolve_vector = [=](std::size_t column, std::size_t count) {
    auto sum = hn::Zero(d);
    for (std::size_t i = 0; i < kFilterDim; ++i) {
      const std::size_t in_row = row + i - kFilterRadius;
      if (in_row >= row_count) continue;
      for (std::size_t j = 0; j < kFilterDim; ++j) {
        const float* const source = in + in_row * column_count + column + j - kFilterRadius;
        const auto values = count == hn::Lanes(d) ? hn::LoadU(d, source) : hn::LoadN(d, source, count);
        sum = hn::MulAdd(hn::Set(d, filter[i * kFilterDim + j]), values, sum);
      }
    }
    return sum;
  };
  convolve_edge(0, interior_begin);
  store_vectors(d, out_row, interior_begin, interior_end, StoreMode::kCached, convolve_vector);
  convolve_edge(interior_end, column_count);
}

void solve(const float* in, const float* filter, float* out, std::size_t row_count, std::size_t column_count) {
  for_each_thread_range(row_count, kFilterDim * column_count * sizeof(float), [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) convolve_row(in, filter, out, row_count, column_count, row);
  });
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
