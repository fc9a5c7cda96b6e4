// The tile sizes and the innermost step of the variants that use register blocking.
#pragma once

#include <cuda_runtime.h>

namespace problems {

inline constexpr unsigned kBlockTileDim = 128;  // A block computes 128 by 128 elements of `c`.
inline constexpr unsigned kThreadTileDim = 8;   // A thread computes 8 by 8 of them.
inline constexpr unsigned kTileDepth = 8;       // A shared memory tile has 8 columns of `a` or 8 rows of `b`.
inline constexpr unsigned kBlockDim = kBlockTileDim / kThreadTileDim;
inline constexpr unsigned kThreadCount = kBlockDim * kBlockDim;

// With two blocks per SM, one computes while the other waits at a barrier. This limits a thread to 128 registers.
inline constexpr unsigned kMinBlocksPerSm = 2;

using Fragment = float[kThreadTileDim];
using Accumulators = float[kThreadTileDim][kThreadTileDim];

// Adds the outer product of `a_fragment` and `b_fragment` to `sums`: 64 multiply-adds on 16 operands.
__device__ inline void add_outer_product(Accumulators& sums, const Fragment& a_fragment, const Fragment& b_fragment) {
#pragma unroll
  for (unsigned i = 0; i < kThreadTileDim; ++i) {
#pragma unroll
    for (unsigned j = 0; j < kThreadTileDim; ++j) sums[i][j] += a_fragment[i] * b_fragment[j];
  }
}

}  // namespace problems
