#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "lib/core/arithmetic.cuh"
#include "lib/core/error.h"
#include "lib/core/execution.h"
#include "lib/core/launch.cuh"
#include "lib/core/pool.h"

namespace prim {

inline constexpr std::size_t kScratchAlignment = 256;

namespace detail {

// Sets the first `word_count` elements of `words` to 0, with a grid-stride loop.
template <class Word>
__global__ void zero_fill_kernel(Word* words, std::size_t word_count) {
  wait_for_prerequisite_grid();
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < word_count;
       i += std::size_t{gridDim.x} * blockDim.x) {
    words[i] = 0;
  }
}

// Enqueues a kernel that zeroes the first `word_count` elements of `words`, and returns the launch mode for the next
// kernel. Unlike cudaMemsetAsync, a kernel allows a programmatic dependent launch after it.
template <class Word>
LaunchMode enqueue_zero_fill(Word* words, std::size_t word_count, cudaStream_t stream) {
  constexpr int kBlockThreads = 512;
  if (word_count == 0) return LaunchMode::kDefault;
  launch_kernel(
      zero_fill_kernel<Word>,
      {select_min(ceil_div(word_count, std::size_t{kBlockThreads}), std::size_t{kBlockThreads}), kBlockThreads, stream},
      words, word_count);
  return LaunchMode::kProgrammaticDependent;
}

// Temporary device memory for one call. It is `execution.scratch` if the caller provided that, and otherwise a
// stream-ordered allocation from the pool.
class Scratch {
 public:
  // Acquires `bytes` of memory. Throws Error if `execution.scratch` is too small or misaligned.
  Scratch(std::size_t bytes, const Execution& execution) : stream_(execution.stream) {
    if (bytes == 0) return;
    if (execution.scratch.data() == nullptr) {
      data_ = pooled_block_.emplace(bytes, stream_).data();
      return;
    }
    data_ = execution.scratch.data();
    if (execution.scratch.size() < bytes) {
      throw Error(cudaErrorInvalidValue, "the call requires " + std::to_string(bytes) +
                                             " bytes of scratch, but execution.scratch has " +
                                             std::to_string(execution.scratch.size()));
    }
    if (reinterpret_cast<std::uintptr_t>(data_) % kScratchAlignment != 0) {
      throw Error(cudaErrorInvalidValue,
                  "execution.scratch must be aligned to " + std::to_string(kScratchAlignment) + " bytes");
    }
  }

  template <class T>
  [[nodiscard]] T* get_pointer(std::size_t byte_offset = 0) const {
    return reinterpret_cast<T*>(data_ + byte_offset);
  }

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  // Enqueues a kernel that zeroes the first `bytes` of the scratch, and returns the launch mode for the next kernel.
  template <class Word = std::uint64_t>
  LaunchMode enqueue_zero_fill(std::size_t bytes) const {
    return detail::enqueue_zero_fill(get_pointer<Word>(), bytes / sizeof(Word), stream_);
  }

 private:
  cudaStream_t stream_;
  std::optional<PooledBlock> pooled_block_;
  std::byte* data_ = nullptr;
};

// Returns `bytes` of scratch, or nullptr if `execution.scratch` is too small or the pool is out of memory. The caller
// then uses its direct path.
inline std::unique_ptr<Scratch> try_allocate_scratch(std::size_t bytes, const Execution& execution) {
  if (execution.scratch.data() != nullptr && execution.scratch.size() < bytes) return nullptr;
  try {
    return std::make_unique<Scratch>(bytes, execution);
  } catch (const Error& error) {
    if (error.code() != cudaErrorMemoryAllocation) throw;
    return nullptr;
  }
}

// Computes the offsets of consecutive arrays within one scratch allocation.
struct ScratchLayout {
  std::size_t total_bytes = 0;

  // Appends an array of `element_count` values of T, and returns its offset in bytes.
  template <class T>
  std::size_t add_array(std::size_t element_count) {
    const std::size_t offset = round_up(total_bytes, kScratchAlignment);
    total_bytes = offset + element_count * sizeof(T);
    return offset;
  }
};

}  // namespace detail
}  // namespace prim
