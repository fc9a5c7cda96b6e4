// The stages of a matrix product with 128-bit accesses, for a one-dimensional block of kThreadCount threads. If
// `IsAligned` is false, a function accesses global memory with scalar instructions instead.
#pragma once

#include <cstddef>
#include <cstdint>

#include "labs/common/grid.cuh"
#include "labs/common/tiles.cuh"
#include "labs/tiling/matmul/register_tile.cuh"

namespace problems {

inline constexpr unsigned kVectorWidth = 4;

// A thread's rows of `c` are two groups of kVectorWidth, and so are its columns. These are the distances between them.
inline constexpr unsigned kRowGroupStride = 16;
inline constexpr unsigned kColumnGroupStride = 32;

// `a` is transposed, so that a thread's fragment is contiguous. Its padding prevents bank conflicts in `store_vectors`.
struct alignas(float4) SharedTiles {
  float a[kTileDepth][kBlockTileDim + kVectorWidth];
  float b[kTileDepth][kBlockTileDim];
};

// The four elements of each tile that one thread copies from global to shared memory.
struct TileVectors {
  float4 a;
  float4 b;
};

// Returns whether every row of `a`, `b` and `c` starts at a multiple of 16 bytes, as a 128-bit access requires.
inline bool are_rows_aligned(const float* a, const float* b, const float* c, std::size_t n, std::size_t k) {
  const auto is_aligned = [](const float* data) {
    return reinterpret_cast<std::uintptr_t>(data) % sizeof(float4) == 0;
  };
  return is_aligned(a) && is_aligned(b) && is_aligned(c) && n % kVectorWidth == 0 && k % kVectorWidth == 0;
}

// Returns the number of tiles that cover the `k` columns of `a`.
__device__ inline unsigned get_step_count(std::size_t k) {
  return (static_cast<unsigned>(k) + kTileDepth - 1) / kTileDepth;
}

// Returns the index of the vector that the calling thread copies, within a tile of `Columns` columns.
template <unsigned Columns>
__device__ MatrixIndex get_vector_index() {
  return {threadIdx.x * kVectorWidth / Columns, threadIdx.x * kVectorWidth % Columns};
}

// Returns the index of the calling thread's first element within the block's tile of `c`. The warps form 4 rows and 2
// columns, and the lanes of a warp 4 rows and 8 columns. Each four consecutive lanes form a square, so that they read
// only two distinct vectors of each tile, which shared memory broadcasts.
__device__ inline MatrixIndex get_thread_tile_index() {
  const unsigned warp = threadIdx.x / kWarpSize;
  const unsigned lane = threadIdx.x % kWarpSize;
  return {warp / 2 * 2 * kRowGroupStride + (lane / 16 * 2 + lane % 2) * kVectorWidth,
          warp % 2 * 2 * kColumnGroupStride + lane / 2 % 8 * kVectorWidth};
}

// Returns the four elements at `source`, with 0 in place of those from index `valid_count`, which may be negative.
template <bool IsAligned>
__device__ float4 load_vector(const float* source, int valid_count) {
  if constexpr (IsAligned) {
    float4 vector{};
    if (valid_count > 0) vector = *reinterpret_cast<const float4*>(source);
    return vector;
  } else {
    const auto load = [&](int i) { return i < valid_count ? source[i] : 0; };
    return {load(0), load(1), load(2), load(3)};
  }
}

// Loads the calling thread's part of successive tiles of `a` and `b`, for the block whose tile of `c` starts at
// `origin`. It advances two pointers, so that the main loop contains almost no index arithmetic. `k` must fit an int.
template <bool IsAligned>
class TileLoader {
 public:
  __device__ TileLoader(MatrixView a, MatrixView b, MatrixIndex origin) : b_stride_(kTileDepth * b.column_count) {
    const MatrixIndex a_index = get_vector_index<kTileDepth>();
    const MatrixIndex b_index = get_vector_index<kBlockTileDim>();
    const std::size_t row = origin.row + a_index.row;
    const std::size_t column = origin.column + b_index.column;
    a_ = a.data + row * a.column_count + a_index.column;
    b_ = b.data + b_index.row * b.column_count + column;
    a_remaining_columns_ = row < a.row_count ? static_cast<int>(a.column_count - a_index.column) : 0;
    b_remaining_rows_ = column < b.column_count ? static_cast<int>(b.row_count - b_index.row) : 0;
    b_valid_columns_ =
        IsAligned ? kVectorWidth : static_cast<int>(min(b.column_count - column, std::size_t{kVectorWidth}));
  }

  __device__ TileVectors load_next() {
    const TileVectors vectors{load_vector<IsAligned>(a_, a_remaining_columns_),
                              load_vector<IsAligned>(b_, b_remaining_rows_ > 0 ? b_valid_columns_ : 0)};
    a_ += kTileDepth;
    b_ += b_stride_;
    a_remaining_columns_ -= int{kTileDepth};
    b_remaining_rows_ -= int{kTileDepth};
    return vectors;
  }

 private:
  const float* a_;
  const float* b_;
  std::size_t b_stride_;
  int a_remaining_columns_;
  int b_remaining_rows_;
  int b_valid_columns_;
};

// Writes the calling thread's `vectors` to `tiles`.
__device__ inline void store_vectors(SharedTiles& tiles, const TileVectors& vectors) {
  const MatrixIndex a_index = get_vector_index<kTileDepth>();
  tiles.a[a_index.column][a_index.row] = vectors.a.x;
  tiles.a[a_index.column + 1][a_index.row] = vectors.a.y;
  tiles.a[a_index.column + 2][a_index.row] = vectors.a.z;
  tiles.a[a_index.column + 3][a_index.row] = vectors.a.w;
  const MatrixIndex b_index = get_vector_index<kBlockTileDim>();
  *reinterpret_cast<float4*>(&tiles.b[b_index.row][b_index.column]) = vectors.b;
}

// Adds the calling thread's part of the product of `tiles` to `sums`.
__device__ inline void multiply_tiles(Accumulators& sums, const SharedTiles& tiles) {
  const MatrixIndex index = get_thread_tile_index();
#pragma unroll
  for (unsigned depth = 0; depth < kTileDepth; ++depth) {
    const float4 a0 = *reinterpret_cast<const float4*>(&tiles.a[depth][index.row]);
    const float4 a1 = *reinterpret_cast<const float4*>(&tiles.a[depth][index.row + kRowGroupStride]);
    const float4 b0 = *reinterpret_cast<const float4*>(&tiles.b[depth][index.column]);
    const float4 b1 = *reinterpret_cast<const float4*>(&tiles.b[depth][index.column + kColumnGroupStride]);
    add_outer_product(sums, {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w},
                      {b0.x, b0.y, b0.z, b0.w, b1.x, b1.y, b1.z, b1.w});
  }
}

// Writes `sums` to the `m` by `n` matrix `c`, for the block whose tile starts at `origin`.
template <bool IsAligned>
__device__ void store_sums(const Accumulators& sums, float* c, std::size_t m, std::size_t n, MatrixIndex origin) {
  const MatrixIndex index = get_thread_tile_index();
#pragma unroll
  for (std::size_t i = 0; i < kThreadTileDim; ++i) {
    const std::size_t row = origin.row + index.row + i / kVectorWidth * kRowGroupStride + i % kVectorWidth;
#pragma unroll
    for (std::size_t group = 0; group < kThreadTileDim / kVectorWidth; ++group) {
      const std::size_t column = origin.column + index.column + group * kColumnGroupStride;
      if (row >= m || column >= n) continue;
      const float* const values = &sums[i][group * kVectorWidth];
      if constexpr (IsAligned) {
        // Adding 0 copies the sums. Otherwise they would need consecutive registers throughout the main loop, which
        // causes register bank conflicts and spills.
        reinterpret_cast<float4*>(c)[(row * n + column) / kVectorWidth] =
            make_float4(values[0] + 0.0F, values[1] + 0.0F, values[2] + 0.0F, values[3] + 0.0F);
      } else {
#pragma unroll
        for (unsigned j = 0; j < kVectorWidth; ++j) {
          if (column + j < n) c[row * n + column + j] = values[j];
        }
      }
    }
  }
}

}  // namespace problems
