#pragma once

#include <cstddef>

#include "lib/core/arithmetic.cuh"
#include "lib/core/pack.cuh"

namespace prim::detail {

// The block size of the kernels that use a SharedHistogram.
inline constexpr int kWindowThreads = 1024;

// A limit on the samples of one block, so that its 32-bit counters cannot overflow.
inline constexpr std::size_t kMaxSamplesPerBlock = std::size_t{1} << 31;

// A block's private histogram of 32-bit counters, in dynamic shared memory.
//
// An atomic increment whose result is unused is one instruction (ATOMS.POPC.INC), which combines the lanes that have
// the same address. Skewed samples therefore cause no serialization.
class SharedHistogram {
 public:
  // Returns the dynamic shared memory that `bin_count` bins need.
  __host__ __device__ static std::size_t get_shared_bytes(std::size_t bin_count) {
    return round_up((get_padded_index(static_cast<unsigned>(bin_count)) + 1) * sizeof(unsigned), sizeof(uint4));
  }

  // Returns a number of bins that fits in `shared_bytes`, which must be at least 512.
  static std::size_t get_max_bin_count(std::size_t shared_bytes) { return shared_bytes / sizeof(unsigned) * 19 / 20; }

  // Zeroes the counters. All threads must call it. It ends with a barrier.
  __device__ explicit SharedHistogram(unsigned bin_count) {
    const auto vector_count = static_cast<unsigned>(get_shared_bytes(bin_count) / sizeof(uint4));
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < vector_count; i += kWindowThreads) get_dynamic_shared_memory<uint4>()[i] = {};
    __syncthreads();
  }

  // Adds 1 to `bin`, which must be at most `bin_count`. Bin `bin_count` is discarded, which saves the caller a branch.
  __device__ void increment_bin(unsigned bin) const { atomicAdd(&counters_[get_padded_index(bin)], 1U); }

  // Atomically adds the first `valid_bins` bins to `counts`. All threads must call it. It begins with a barrier.
  template <class Counter>
  __device__ void add_to_counts(Counter* counts, unsigned valid_bins) const {
    __syncthreads();
#pragma unroll 4
    for (unsigned bin = threadIdx.x; bin < valid_bins; bin += kWindowThreads) {
      const unsigned count = counters_[get_padded_index(bin)];
      if (count > 0) atomicAdd(counts + bin, Counter{count});
    }
  }

 private:
  // The padding avoids bank conflicts between bins with a power-of-two stride, as quantized samples have.
  __host__ __device__ static unsigned get_padded_index(unsigned bin) { return bin + bin / 32 + bin / 1024; }

  unsigned* counters_ = get_dynamic_shared_memory<unsigned>();
};

}  // namespace prim::detail
