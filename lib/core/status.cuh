#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "lib/core/pack.cuh"

namespace prim::detail {

// A word in global memory through which one block publishes a result to other blocks. The flag and the payload share
// one 64-bit word, so they become visible together and relaxed atomic accesses at device scope are sufficient.
// The accesses use inline PTX because the header of cuda::atomic_ref doubles this library's compile time.
using StatusWord = std::uint64_t;

__device__ inline void store_relaxed(StatusWord& word, StatusWord value) {
  asm volatile("st.relaxed.gpu.u64 [%0], %1;" : : "l"(&word), "l"(value) : "memory");
}

__device__ inline StatusWord load_relaxed(const StatusWord& word) {
  StatusWord value;
  asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(value) : "l"(&word) : "memory");
  return value;
}

// Loads Count consecutive `words`, each of them atomically. If Count is even, `words` must be aligned to 16 bytes, and
// each load reads two, because L2 serializes the requests of all the blocks that poll one cache line.
template <int Count>
__device__ Pack<StatusWord, Count> load_relaxed_words(const StatusWord* words) {
  if constexpr (Count % 2 != 0) {
    return make_pack<StatusWord, Count>([&](int i) { return load_relaxed(words[i]); });
  } else {
    Pack<StatusWord, Count> values;
#pragma unroll
    for (int i = 0; i < Count; i += 2) {
      asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
                   : "=l"(values[i]), "=l"(values[i + 1])
                   : "l"(words + i)
                   : "memory");
    }
    return values;
  }
}

}  // namespace prim::detail
