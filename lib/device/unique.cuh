// Removes consecutive duplicates. It is a compaction that selects the head of each run.
#pragma once

#include <cstddef>

#include "lib/core/execution.h"
#include "lib/core/sequence.cuh"
#include "lib/device/compact.cuh"
#include "lib/warp/head_flags.cuh"

namespace prim {
namespace detail {

// Selects each element that is not `equal` to its predecessor.
template <class KeyEqual>
struct HeadSelector {
  KeyEqual equal;

  template <class Tile, View In, class Items>
  __device__ auto make_row_test(const Tile& tile, const In& in, const Items& items) const {
    return [&, warp_predecessor = load_warp_predecessor(tile, in)](int row) {
      const auto head_flags = flag_heads(tile, row, items, warp_predecessor, equal);
      return make_pack<int, Tile::kVectorWidth>([&](int item) { return head_flags[item]; });
    };
  }
};

}  // namespace detail

// Returns a scratch size in bytes that is sufficient for `unique` on `n` elements. T is the input's element type.
template <class T>
std::size_t unique_scratch_bytes(std::size_t n) {
  return compact_scratch_bytes<T>(n);
}

// Copies each of the first `n` elements of `in` that is not `equal` to its predecessor to the front of `out`, in order,
// asynchronously on the stream of `execution`. Writes their number to `*count`, which is in device memory. All other
// elements of `out` are unchanged.
template <Sequence In, Sequence Out, class KeyEqual = Equal>
void unique(In&& in, Out&& out, std::size_t* count, std::size_t n, KeyEqual equal = {},
            const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_types<In, Out>()) {
    if constexpr (check_comparator<KeyEqual, ValueType<In>>())
      dispatch_compact(make_checked_view(in, n), make_view(out), discard(), count, n, HeadSelector<KeyEqual>{equal},
                       execution);
  }
}

}  // namespace prim
