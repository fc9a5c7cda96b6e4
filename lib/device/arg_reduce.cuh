// arg_min and arg_max reduce pairs of an element and the index of its pack. A reduction preserves the order of its
// operands, so an operator that prefers its left operand finds the first extremum without comparing indices. Within a
// pack all indices are equal, so the compiler omits their selection, and only the final pack is searched for the
// element.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/std/tuple>
#include <type_traits>

#include "lib/core/execution.h"
#include "lib/core/sequence.cuh"
#include "lib/core/words.cuh"
#include "lib/device/reduce.cuh"

namespace prim {
namespace detail {

// An element of T and the index of its pack's first element. Both are stored as words, because the compiler copies
// padding byte by byte.
template <class T>
struct IndexedElement {
  static constexpr bool kRecordsPackIndex = true;

  template <class Element>
  __device__ static IndexedElement from_element(const Element& value, std::size_t index) {
    return {split_into_words(static_cast<T>(value)), split_into_words(index)};
  }

  Words<T> element;
  Words<std::size_t> pack_index;
};

template <class T>
inline constexpr bool kIsExactlyAssociative<IndexedElement<T>> = true;

enum class Extremum : bool { kMin, kMax };

// Returns the operand whose element is the `Kind` extremum under `less`, or `left` if they are equivalent.
template <Extremum Kind, class Compare>
struct SelectExtremum {
  Compare less;

  template <class T>
  __device__ IndexedElement<T> operator()(const IndexedElement<T>& left, const IndexedElement<T>& right) const {
    const bool selects_right = precedes(assemble_from_words<T>(right.element), assemble_from_words<T>(left.element));
    return {select_words(selects_right, right.element, left.element),
            select_words(selects_right, right.pack_index, left.pack_index)};
  }

  // Returns whether `first` is strictly closer to the extremum than `second`.
  template <class T>
  __device__ bool precedes(const T& first, const T& second) const {
    return Kind == Extremum::kMin ? is_less(first, second) : is_less(second, first);
  }

 private:
  // `<` is not a strict weak order on NaN, so the default comparator orders NaN after infinity, as the sorts do.
  template <class T>
  __device__ bool is_less(const T& left, const T& right) const {
    if constexpr (std::is_floating_point_v<T> && std::is_same_v<Compare, Less>) {
      const bool is_number = !isnan(left);  // Evaluated unconditionally, because a short circuit compiles to a branch.
      return !(left >= right) && is_number;
    } else {
      return static_cast<bool>(detail::invoke_on_device(less, left, right));
    }
  }

  template <class WordPack>
  __device__ static WordPack select_words(bool condition, const WordPack& if_true, const WordPack& if_false) {
    return make_pack<std::uint32_t, kWordCount<WordPack>>([&](int i) { return condition ? if_true[i] : if_false[i]; });
  }
};

// Converts the result of the reduction of the `size` elements of `in` to the extremum and its index.
template <class T, View In, class Select>
struct LocateExtremum {
  In in;
  std::size_t size;
  Select select;

  __device__ cuda::std::tuple<T, std::size_t> operator()(const IndexedElement<T>& result) const {
    const T extremum = assemble_from_words<T>(result.element);
    const auto pack_index = assemble_from_words<std::size_t>(result.pack_index);
    std::size_t extremum_index = pack_index;
    // The search has no early exit, so that the latencies of its loads overlap.
#pragma unroll 16
    for (int i = WidePackReduceShape<In::kAccessWidth>::kVectorWidth - 1; i >= 0 && size > 0; --i) {
      const std::size_t index = select_min(pack_index + static_cast<std::size_t>(i), size - 1);
      if (!select.precedes(extremum, static_cast<T>(load_element(in, index)))) extremum_index = index;
    }
    return {extremum, extremum_index};
  }
};

template <Extremum Kind, class In, class OutValue, class OutIndex, class Compare>
void dispatch_arg_reduce(In& in, OutValue& out_value, OutIndex& out_index, std::size_t n, Compare less,
                         const Execution& execution) {
  if constexpr (check_types<In&, OutValue&>()) {
    using T = KnownElement<ViewType<In&>, ViewType<OutValue&>>;
    if constexpr (check_types<decltype(counting()), OutIndex&>()) {
      if constexpr (check_comparator<Compare, T>()) {
        using Select = SelectExtremum<Kind, Compare>;
        const auto view = make_checked_view(in, n);
        const auto out =
            prim::transformed_output(prim::zip(make_checked_view(out_value, 1), make_checked_view(out_index, 1)),
                                     LocateExtremum<T, ViewType<In&>, Select>{view, n, {less}});
        dispatch_reduce(view, out, n, OptionalAggregate<IndexedElement<T>>{}, Select{less}, execution);
      }
    }
  }
}

}  // namespace detail

// arg_min_scratch_bytes and arg_max_scratch_bytes return a scratch size in bytes that is sufficient for `n` elements. T
// is the input's element type.
template <class T>
std::size_t arg_min_scratch_bytes(std::size_t n) {
  return reduce_scratch_bytes<detail::IndexedElement<T>>(n);
}

template <class T>
std::size_t arg_max_scratch_bytes(std::size_t n) {
  return arg_min_scratch_bytes<T>(n);
}

// Writes the first minimum of the first `n` elements of `in` to out_value[0], and its index to out_index[0],
// asynchronously on the stream of `execution`. `less` must be a strict weak order. By default, NaN is greater than
// every other value. If `n` is 0, the index is 0 and all bytes of the element are zero.
template <Sequence In, Sequence OutValue, Sequence OutIndex, class Compare = Less>
void arg_min(In&& in, OutValue&& out_value, OutIndex&& out_index, std::size_t n, Compare less = {},
             const Execution& execution = {}) {
  detail::dispatch_arg_reduce<detail::Extremum::kMin>(in, out_value, out_index, n, less, execution);
}

// Like arg_min, but finds the first maximum.
template <Sequence In, Sequence OutValue, Sequence OutIndex, class Compare = Less>
void arg_max(In&& in, OutValue&& out_value, OutIndex&& out_index, std::size_t n, Compare less = {},
             const Execution& execution = {}) {
  detail::dispatch_arg_reduce<detail::Extremum::kMax>(in, out_value, out_index, n, less, execution);
}

}  // namespace prim
