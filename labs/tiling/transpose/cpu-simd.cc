// Cache blocking: transposes one tile of 64 by 64 elements at a time, in square blocks that fit the vector registers.
#include <algorithm>
#include <cstddef>

#include "labs/common/simd/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

using Tag = hn::ScalableTag<float>;
constexpr std::size_t kLaneCount = hn::MaxLanes(Tag{});
constexpr std::size_t kTileDim = 64;
constexpr std::size_t kCacheLineBytes = 64;

// Transposes the square block whose rows are `rows`, by log2(kLaneCount) perfect shuffles.
HWY_INLINE void transpose_registers(hn::Vec<Tag> (&rows)[kLaneCount]) {
#pragma GCC unroll 4
  for (std::size_t width = 1; width < kLaneCount; width *= 2) {
    hn::Vec<Tag> shuffled[kLaneCount];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kLaneCount / 2; ++i) {
      shuffled[2 * i] = hn::InterleaveWholeLower(Tag{}, rows[i], rows[i + kLaneCount / 2]);
      shuffled[2 * i + 1] = hn::InterleaveWholeUpper(Tag{}, rows[i], rows[i + kLaneCount / 2]);
    }
    for (std::size_t i = 0; i < kLaneCount; ++i) rows[i] = shuffled[i];
  }
}

// Transposes the block that starts at `row` and `column` of `in`, which may be partial.
void transpose_block(const float* in, float* out, std::size_t row_count, std::size_t column_count, std::size_t row,
                     std::size_t column, StoreMode mode) {
  const std::size_t valid_rows = std::min(kLaneCount, row_count - row);
  const std::size_t valid_columns = std::min(kLaneCount, column_count - column);
  const float* const source = in + row * column_count + column;
  float* const destination = out + column * row_count + row;
  if (valid_rows < kLaneCount || valid_columns < kLaneCount) {
    for (std::size_t i = 0; i < valid_rows; ++i) {
      for (std::size_t j = 0; j < valid_columns; ++j) destination[j * row_count + i] = source[i * column_count + j];
    }
    return;
  }
  hn::Vec<Tag> rows[kLaneCount];
  for (std::size_t i = 0; i < kLaneCount; ++i) rows[i] = hn::LoadU(Tag{}, source + i * column_count);
  transpose_registers(rows);
  for (std::size_t i = 0; i < kLaneCount; ++i) {
    float* const address = destination + i * row_count;
    mode == StoreMode::kNonTemporal ? hn::Stream(rows[i], Tag{}, address) : hn::StoreU(rows[i], Tag{}, address);
  }
}

void solve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  // A non-temporal store is efficient only if it writes a whole cache line.
  const bool stores_whole_lines =
      kLaneCount * sizeof(float) == kCacheLineBytes && hn::IsAligned(Tag{}, out) && row_count % kLaneCount == 0;
  const StoreMode mode =
      stores_whole_lines ? choose_store_mode(row_count * column_count * sizeof(float)) : StoreMode::kCached;
  const std::size_t tiles_per_row = hwy::DivCeil(column_count, kTileDim);
  const std::size_t tile_count = hwy::DivCeil(row_count, kTileDim) * tiles_per_row;
  for_each_thread_range(tile_count, kTileDim * kTileDim * sizeof(float), [&](std::size_t begin, std::size_t end) {
    for (std::size_t tile = begin; tile < end; ++tile) {
      const std::size_t first_row = tile / tiles_per_row * kTileDim;
      const std::size_t first_column = tile % tiles_per_row * kTileDim;
      for (std::size_t column = first_column; column < std::min(first_column + kTileDim, column_count);
           column += kLaneCount) {
        for (std::size_t row = first_row; row < std::min(first_row + kTileDim, row_count); row += kLaneCount) {
          transpose_block(in, out, row_count, column_count, row, column, mode);
        }
      }
    }
    hwy::FlushStream();
  });
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
