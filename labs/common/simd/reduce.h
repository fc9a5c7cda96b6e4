// One thread's vectorized reduction. Like vectors.h, it is included once for each instruction set.
#include <algorithm>
#include <cstddef>

#include "labs/common/simd/vectors.h"

#if defined(PRIMLAB_SIMD_REDUCE_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PRIMLAB_SIMD_REDUCE_H
#undef PRIMLAB_SIMD_REDUCE_H
#else
#define PRIMLAB_SIMD_REDUCE_H
#endif

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {

// Returns the lane-wise reduction by `op` of the terms with indices in [begin, end). `load_terms(i, count)` returns a
// vector whose first `count` lanes are the terms from index `i`. Four accumulators hide the latency of `op`.
template <class D, class Op, class LoadTerms>
HWY_INLINE HWY_FLATTEN hn::Vec<D> reduce_vectors(D d, std::size_t begin, std::size_t end, hn::Vec<D> identity, Op op,
                                                 LoadTerms load_terms) {
  const std::size_t lane_count = hn::Lanes(d);
  hn::Vec<D> accumulators[4] = {identity, identity, identity, identity};
  std::size_t i = begin;
  while (i + 4 * lane_count <= end) {
    for (auto& accumulator : accumulators) {
      accumulator = op(accumulator, load_terms(i, lane_count));
      i += lane_count;
    }
  }
  auto aggregate = op(op(accumulators[0], accumulators[1]), op(accumulators[2], accumulators[3]));
  for (; i < end; i += lane_count) {
    const std::size_t count = std::min(lane_count, end - i);
    aggregate = op(aggregate, hn::IfThenElse(hn::FirstN(d, count), load_terms(i, count), identity));
  }
  return aggregate;
}

// Returns the sum of the terms with indices in [begin, end). `load_terms` is as for reduce_vectors().
template <class D, class LoadTerms>
hn::TFromD<D> sum_vectors(D d, std::size_t begin, std::size_t end, LoadTerms load_terms) {
  const auto add = [](auto x, auto y) HWY_ATTR { return hn::Add(x, y); };
  return hn::ReduceSum(d, reduce_vectors(d, begin, end, hn::Zero(d), add, load_terms));
}

// Returns the maximum of `init` and the terms with indices in [begin, end), ignoring terms that are NaN. `load_terms`
// is as for reduce_vectors().
template <class D, class LoadTerms>
hn::TFromD<D> find_max_term(D d, std::size_t begin, std::size_t end, hn::TFromD<D> init, LoadTerms load_terms) {
  const auto select_max = [](auto x, auto y) HWY_ATTR { return hn::IfThenElse(hn::Gt(y, x), y, x); };
  return hn::ReduceMax(d, reduce_vectors(d, begin, end, hn::Set(d, init), select_max, load_terms));
}

}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
