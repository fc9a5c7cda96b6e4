// The same two levels of tiles as on the GPU: a packed panel of `b` stays in the L1 cache, and a tile of `c` stays in
// vector registers.
#include <algorithm>
#include <cstddef>

#include "labs/common/simd/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

using Tag = hn::ScalableTag<float>;
constexpr std::size_t kLaneCount = hn::MaxLanes(Tag{});

// The 12 accumulators and their operands fit the 16 vector registers of AVX2.
constexpr std::size_t kRegisterRows = 6;
constexpr std::size_t kRegisterVectors = 2;

constexpr std::size_t kPanelColumns = kRegisterVectors * kLaneCount;
constexpr std::size_t kPanelDepth = 192;
constexpr std::size_t kBlockRows = 32 * kRegisterRows;  // This many rows of kPanelDepth elements of `a` fit L2.

// A contiguous copy of `depth` rows and `column_count` columns of `b`, padded with zeros to kPanelColumns.
struct Panel {
  hn::Vec<Tag> vectors[kPanelDepth][kRegisterVectors];
  std::size_t depth;
  std::size_t column_count;

  [[nodiscard]] std::size_t get_valid_lanes(std::size_t vector) const {
    return column_count - std::min(column_count, vector * kLaneCount);
  }
};

// Adds the product of `row_count` rows of `a` and `panel` to `c`. `k` and `n` are the row strides of `a` and `c`.
void multiply_panel(const float* a, const Panel& panel, float* c, std::size_t row_count, std::size_t n, std::size_t k) {
  hn::Vec<Tag> sums[kRegisterRows][kRegisterVectors] = {};
  for (std::size_t i = 0; i < panel.depth; ++i) {
#pragma GCC unroll 6
    for (std::size_t row = 0; row < kRegisterRows; ++row) {
      // A partial tile repeats its last row, and discards the extra sums.
      const auto factor = hn::Set(Tag{}, a[std::min(row, row_count - 1) * k + i]);
      for (std::size_t v = 0; v < kRegisterVectors; ++v)
        sums[row][v] = hn::MulAdd(factor, panel.vectors[i][v], sums[row][v]);
    }
  }
#pragma GCC unroll 6
  for (std::size_t row = 0; row < kRegisterRows; ++row) {
#pragma GCC unroll 2
    for (std::size_t v = 0; v < kRegisterVectors; ++v) {
      const std::size_t count = row < row_count ? panel.get_valid_lanes(v) : 0;
      if (count == 0) continue;
      float* const address = c + row * n + v * kLaneCount;
      hn::StoreN(hn::Add(hn::LoadN(Tag{}, address, count), sums[row][v]), Tag{}, address, count);
    }
  }
}

// Writes the product of the `m` rows of `a`, which should be at most kBlockRows, and all of `b` to `c`.
void multiply_rows(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  std::fill_n(c, m * n, 0.0F);
  Panel panel;
  for (std::size_t k_offset = 0; k_offset < k; k_offset += kPanelDepth) {
    panel.depth = std::min(kPanelDepth, k - k_offset);
    for (std::size_t column = 0; column < n; column += kPanelColumns) {
      panel.column_count = std::min(kPanelColumns, n - column);
      for (std::size_t i = 0; i < panel.depth; ++i) {
        for (std::size_t v = 0; v < kRegisterVectors; ++v) {
          panel.vectors[i][v] =
              hn::LoadN(Tag{}, b + (k_offset + i) * n + column + v * kLaneCount, panel.get_valid_lanes(v));
        }
      }
      for (std::size_t row = 0; row < m; row += kRegisterRows) {
        multiply_panel(a + row * k + k_offset, panel, c + row * n + column, m - row, n, k);
      }
    }
  }
}

void solve(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  for_each_thread_range(m, n * k * sizeof(float) / kLaneCount, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; row += kBlockRows) {
      multiply_rows(a + row * k, b, c + row * n, std::min(kBlockRows, end - row), n, k);
    }
  });
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
