#pragma once

#include <cstddef>
#include <type_traits>

#include "lib/core/scratch.cuh"

namespace prim::detail {

// The Value type of a keys-only sort.
struct NoValue {};

// A key-value sort must be stable. A keys-only sort need not be, because equal keys are indistinguishable.
template <class Value>
inline constexpr bool kHasValues = !std::is_same_v<Value, NoValue>;

// Device pointers to a sort's keys and values. `values` is unused if Value is NoValue.
template <class Bits, class Value>
struct SortBuffers {
  Bits* keys;
  Value* values;

  // Returns both pointers advanced by `offset` items.
  [[nodiscard]] __device__ SortBuffers add_offset(std::size_t offset) const {
    return {keys + offset, kHasValues<Value> ? values + offset : values};
  }
};

// Reserves the alternate (ping-pong) buffers for `n` keys and values in a scratch `layout`.
template <class Bits, class Value>
class AlternateBufferLayout {
 public:
  AlternateBufferLayout(ScratchLayout& layout, std::size_t n)
      : keys_offset_(layout.add_array<Bits>(n)), values_offset_(kHasValues<Value> ? layout.add_array<Value>(n) : 0) {}

  [[nodiscard]] SortBuffers<Bits, Value> get_buffers(const Scratch& scratch) const {
    return {scratch.get_pointer<Bits>(keys_offset_), scratch.get_pointer<Value>(values_offset_)};
  }

 private:
  std::size_t keys_offset_;
  std::size_t values_offset_;
};

}  // namespace prim::detail
