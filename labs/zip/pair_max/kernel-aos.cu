// Array of structs: the same kernel, but three of each eight bytes that cross the bus are padding.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/block_reduce.cuh"
#include "labs/common/grid.cuh"
#include "labs/zip/pair_max/record.h"
#include "labs/zip/pair_max/row_key.cuh"

namespace problems {
namespace {

__global__ void max_of_blocks(const Record* rows, long long* block_maxima, std::size_t n) {
  long long largest = kLowestKey;
#pragma unroll 8
  for (std::size_t i = global_index(); i < n; i += grid_threads()) {
    largest = Larger{}(largest, key_of(rows[i].a, rows[i].b));
  }
  largest = block_reduce(largest, Larger{});
  if (threadIdx.x == 0) block_maxima[blockIdx.x] = largest;
}

void solve(const Record* rows, int* out_a, char* out_b, std::size_t n) {
  const unsigned blocks = looping_blocks_for(n);
  auto* const block_maxima = bench::scratch<long long>(blocks);
  max_of_blocks<<<blocks, kThreads>>>(rows, block_maxima, n);
  unpack_largest<<<1, kThreads>>>(block_maxima, blocks, out_a, out_b);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
