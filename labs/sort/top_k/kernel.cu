// Radix select. Four passes determine the k-th greatest key, 8 bits at a time and without moving any key. A fifth pass
// collects the greater keys, which are then sorted.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/block_scan.cuh"
#include "labs/common/grid.cuh"

namespace problems {
namespace {

constexpr unsigned kRadixBits = 8;
constexpr unsigned kRadix = 1 << kRadixBits;
constexpr unsigned kSignBit = 1U << 31;
static_assert(kRadix == kThreadsPerBlock, "each thread of a block handles one digit");

struct Selection {
  unsigned threshold;      // The digits of the k-th greatest key that are known so far.
  unsigned greater_count;  // The number of keys whose digits so far are greater than those.
  unsigned collected_count;
  unsigned digit_counts[kRadix];
};

// Returns an unsigned integer with the order of `key`.
__device__ unsigned encode_key(float key) {
  const unsigned bits = __float_as_uint(key);
  return bits & kSignBit ? ~bits : bits | kSignBit;
}

__device__ float decode_key(unsigned bits) { return __uint_as_float(bits & kSignBit ? bits ^ kSignBit : ~bits); }

// Counts the digits at bit `shift` of the keys whose higher digits equal those of the threshold.
__global__ void count_digits(const float* __restrict__ in, std::size_t n, unsigned shift, Selection* selection) {
  __shared__ unsigned digit_counts[kRadix];
  const unsigned threshold = selection->threshold;
  digit_counts[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll 8
  for (std::size_t i = get_global_index(); i < n; i += get_grid_thread_count()) {
    const unsigned digit = (encode_key(in[i]) ^ threshold) >> shift;
    if (digit < kRadix) atomicAdd(&digit_counts[digit], 1U);
  }
  __syncthreads();
  if (digit_counts[threadIdx.x] > 0) atomicAdd(&selection->digit_counts[threadIdx.x], digit_counts[threadIdx.x]);
}

// Appends the digit at bit `shift` to the threshold, and resets the counts. It runs as one block.
__global__ void select_digit(std::size_t k, unsigned shift, Selection* selection) {
  const unsigned digit = kRadix - 1 - threadIdx.x;
  const unsigned count = selection->digit_counts[digit];
  selection->digit_counts[digit] = 0;
  unsigned greater_count = selection->greater_count;
  greater_count += block_scan(count).exclusive_prefix;
  if (greater_count < k && k <= greater_count + count) {
    selection->threshold |= digit << shift;
    selection->greater_count = greater_count;
  }
}

__global__ void collect_greater_keys(const float* in, std::size_t n, Selection* selection, float* greater_keys) {
  const std::size_t i = get_global_index();
  if (i < n && encode_key(in[i]) > selection->threshold)
    greater_keys[atomicAdd(&selection->collected_count, 1U)] = in[i];
}

// Sorts `greater_keys` into `out` by rank, and fills the rest of its `k` elements with the threshold.
__global__ void sort_selected_keys(const float* greater_keys, const Selection* selection, float* out, std::size_t k) {
  const std::size_t i = get_global_index();
  const unsigned greater_count = selection->greater_count;
  if (i < greater_count) {
    const float key = greater_keys[i];
    unsigned rank = 0;
    for (unsigned j = 0; j < greater_count; ++j) rank += greater_keys[j] > key || (greater_keys[j] == key && j < i);
    out[rank] = key;
  } else if (i < k) {
    out[i] = decode_key(selection->threshold);
  }
}

void solve(const float* in, float* out, std::size_t n, std::size_t k) {
  auto* const selection = bench::scratch<Selection>(1);
  auto* const greater_keys = bench::scratch<float>(k);
  bench::check(cudaMemsetAsync(selection, 0, sizeof(Selection)));
  for (const unsigned shift : {24U, 16U, 8U, 0U}) {
    count_digits<<<get_capped_block_count(n), kThreadsPerBlock>>>(in, n, shift, selection);
    select_digit<<<1, kThreadsPerBlock>>>(k, shift, selection);
  }
  collect_greater_keys<<<get_block_count(n), kThreadsPerBlock>>>(in, n, selection, greater_keys);
  sort_selected_keys<<<get_block_count(k), kThreadsPerBlock>>>(greater_keys, selection, out, k);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
