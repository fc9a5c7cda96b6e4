#pragma once

#include <cuda_runtime.h>

namespace prim::detail {

// Returns the first index in [begin, end) for which predicate(index) is false, or `end` if there is none. `predicate`
// should be true for a prefix of the range. For any other predicate, the result is still in [begin, end].
template <class Index, class Predicate>
__device__ Index find_partition_point(Index begin, Index end, Predicate predicate) {
  while (begin < end) {
    const Index middle = begin + ((end - begin) >> 1);
    if (predicate(middle)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

}  // namespace prim::detail
