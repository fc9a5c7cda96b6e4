// A segmented scan is an ordinary scan of (value, head flag) pairs, whose operator restarts at each segment head.
#pragma once

#include <cstddef>

#include "lib/core/invoke.cuh"
#include "lib/core/optional_aggregate.cuh"

namespace prim::detail {

// The aggregate of a range of elements that is divided into segments.
template <class T, class Heads>
struct SegmentAggregate {
  T value;      // The reduction from the range's last segment head, or from its start if it has no head.
  Heads heads;  // It is nonzero if the range has a segment head.
};

// The associative operator on the SegmentAggregates of adjacent ranges. It never calls `op` across a segment head.
template <class Op, class CombineHeads>
struct SegmentedOp {
  Op op;

  template <class T, class Heads>
  __device__ SegmentAggregate<T, Heads> operator()(const SegmentAggregate<T, Heads>& left,
                                                   const SegmentAggregate<T, Heads>& right) const {
    return {right.heads != 0 ? right.value : combine_values(left.value, right.value, op),
            combine_values(left.heads, right.heads, CombineHeads{})};
  }
};

struct CombineHeadFlags {
  __device__ unsigned operator()(unsigned left, unsigned right) const { return left | right; }
};

// An aggregate whose `heads` is only a flag, and its operator.
template <class T>
using FlaggedAggregate = SegmentAggregate<T, unsigned>;
template <class Op>
using FlaggedOp = SegmentedOp<Op, CombineHeadFlags>;

// An aggregate whose `heads` is the number of heads, and its operator.
template <class T>
using CountedAggregate = SegmentAggregate<T, std::size_t>;
template <class Op>
using CountedOp = SegmentedOp<Op, Plus>;

}  // namespace prim::detail
