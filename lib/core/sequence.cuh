// The input and output arguments that primitives accept, their compile-time checks, and the public view factories.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include "lib/core/error.h"
#include "lib/core/invoke.cuh"
#include "lib/core/output_traits.cuh"
#include "lib/core/views.cuh"

namespace prim {
namespace detail {

template <class T>
T* get_device_pointer(T* pointer) {
  return pointer;
}

// Unwraps a thrust::device_ptr. It is matched by its members, so that this header need not include Thrust.
template <class Pointer, class = typename Pointer::iterator_category>
auto get_device_pointer(const Pointer& pointer) -> decltype(pointer.get()) {
  return pointer.get();
}

// Accepts a span or a Thrust container. A std::vector is neither, so passing host memory does not compile.
template <class Container>
  requires requires { Container::extent; } || requires(Container& container) { container.data().get(); }
auto get_device_pointer(Container& container) {
  return get_device_pointer(container.data());
}

// Returns a PointerView of `sequence`, or a copy of it if it is already a view.
template <class S>
  requires requires(S& sequence) { get_device_pointer(sequence); }
auto make_view(S&& sequence) {
  return PointerView<std::remove_pointer_t<decltype(get_device_pointer(sequence))>>{get_device_pointer(sequence)};
}

template <View V>
V make_view(const V& view) {
  return view;
}

}  // namespace detail

// A device pointer, a span of device memory, a thrust::device_vector, or a view.
template <class S>
concept Sequence = requires(S& sequence) { detail::make_view(sequence); };

namespace detail {

template <Sequence S>
using ViewType = decltype(make_view(std::declval<S&>()));

template <Sequence S>
using ValueType = typename ViewType<S>::value_type;

// Returns the view of `sequence`. Throws Error if `sequence` has a size() that is less than `n`. The message calls
// that value `size_name`.
template <Sequence S>
ViewType<S> make_checked_view(S& sequence, std::size_t n, const char* size_name = "n") {
  if constexpr (requires { sequence.size(); }) {
    if (sequence.size() < n) {
      throw Error(cudaErrorInvalidValue, std::string(size_name) + " is " + std::to_string(n) + ", but a sequence has " +
                                             std::to_string(sequence.size()) + " elements");
    }
  }
  return make_view(sequence);
}

// The type in which an element-wise primitive passes the elements of `In` to `Out`.
template <Sequence In, Sequence Out>
using StoredValue = StoredType<ViewType<Out>, ValueType<In>>;

// The type in which a reduction or scan from `In` to `Out` computes.
template <Sequence In, Sequence Out>
using Accumulator = AccumulatorType<ViewType<Out>, ValueType<In>>;

// Each check function below triggers at most one static_assert, and returns false if it triggered one. The caller then
// instantiates no kernel, so the compiler prints only one error.

template <class Function>
constexpr bool check_function_object() {
  static_assert(!std::is_pointer_v<Function>,
                "prim: a kernel cannot call a function through a host pointer; pass a function object or a lambda");
  static_assert(!is_host_lambda<Function>(), "prim: a lambda must be marked __device__, which needs --extended-lambda");
  return !std::is_pointer_v<Function> && !is_host_lambda<Function>();
}

template <class Function, class T>
constexpr bool check_function() {
  constexpr bool kIsInvocable = is_invocable<Function, T>();
  static_assert(kIsInvocable, "prim: the function cannot be called on the input's elements");
  if constexpr (kIsInvocable) return check_function_object<Function>();
  return false;
}

template <class In, class Out>
constexpr bool check_types() {
  constexpr bool kIsWritable = ViewType<Out>::kIsWritable;
  constexpr bool kIsTypeKnown = !kIsOpaque<ValueType<In>> || !kTransformsOutput<ViewType<Out>>;
  constexpr bool kConverts = OutputTraits<ViewType<Out>, ValueType<In>>::kConverts;
  static_assert(kIsWritable, "prim: the output cannot be written; it is const, or a read-only view");
  static_assert(!kIsWritable || kIsTypeKnown,
                "prim: a __device__ lambda whose result goes to a transformed_output or to discard() needs a trailing "
                "return type");
  static_assert(!kIsWritable || !kIsTypeKnown || kConverts,
                "prim: the input's elements do not convert to the output's, or to its function's parameter");
  return kIsWritable && kIsTypeKnown && kConverts;
}

template <class In, class Out, class Op>
constexpr bool check_types() {
  if constexpr (check_types<In, Out>()) {
    constexpr bool kIsInvocable = is_invocable<Op, Accumulator<In, Out>, Accumulator<In, Out>>();
    static_assert(kIsInvocable, "prim: the operator cannot be called on two of the output's elements");
    if constexpr (kIsInvocable) return check_function_object<Op>();
  }
  return false;
}

template <class Comparator, class Left, class Right = Left>
constexpr bool check_comparator() {
  constexpr bool kIsInvocable = is_invocable<Comparator, Left, Right>();
  static_assert(kIsInvocable, "prim: the comparator cannot be called on two keys");
  if constexpr (kIsInvocable) return check_function_object<Comparator>();
  return false;
}

template <class Keys, class Values, class Out, class Op, class KeyEqual>
constexpr bool check_keyed_types() {
  if constexpr (check_types<Values, Out, Op>()) return check_comparator<KeyEqual, ValueType<Keys>>();
  return false;
}

template <class Offsets>
constexpr bool check_offset_type() {
  constexpr bool kIsInteger = std::is_integral_v<ValueType<Offsets>> || std::is_same_v<ValueType<Offsets>, Opaque>;
  static_assert(kIsInteger, "prim: segment offsets must be integers");
  return kIsInteger;
}

template <class Map>
constexpr bool check_map_type() {
  constexpr bool kIsMap = std::is_integral_v<ValueType<Map>> || std::is_same_v<ValueType<Map>, Opaque>;
  static_assert(kIsMap, "prim: a map must hold integers");
  return kIsMap;
}

// The type that holds any index of the view `Map`.
template <View Map>
using IndexType = std::conditional_t<kIsOpaque<typename Map::value_type>, long long, typename Map::value_type>;

}  // namespace detail

// Returns a read-only view whose element i is `start` + i.
template <class T = std::size_t>
auto counting(T start = 0) {
  return detail::GeneratedView<T, detail::CountingGenerator<T>>{{start}};
}

// Returns a read-only view in which every element is `value`.
template <class T>
auto constant(T value) {
  return detail::GeneratedView<T, detail::ConstantGenerator<T>>{{value}};
}

// Returns a view whose element i is the cuda::std::tuple of element i of each of `columns`. It is writable if all
// `columns` are.
template <Sequence... Columns>
auto zip(Columns&&... columns) {
  return detail::ZipView<detail::ViewType<Columns>...>{{detail::make_view(columns)...}};
}

// Returns a read-only view whose element i is function(base[i]).
template <Sequence Base, class Function>
auto transformed(Base&& base, Function function) {
  if constexpr (detail::check_function<Function, detail::ValueType<Base>>()) {
    return detail::TransformView<detail::ViewType<Base>, Function>{detail::make_view(base), function};
  } else {
    return detail::make_view(base);
  }
}

// Returns a write-only view in which writing x to element i stores function(x) in base[i].
template <Sequence Base, class Function>
auto transformed_output(Base&& base, Function function) {
  detail::check_function_object<Function>();
  return detail::TransformOutputView<detail::ViewType<Base>, Function>{detail::make_view(base), function};
}

// Returns a write-only view that ignores the values written to it.
inline detail::DiscardView discard() { return {}; }

// Returns a view whose element i is base[map[i]]. It is writable if `base` is.
template <Sequence Base, Sequence Map>
auto permuted(Base&& base, Map&& map) {
  detail::check_map_type<Map>();
  return detail::PermutationView<detail::ViewType<Base>, detail::ViewType<Map>>{detail::make_view(base),
                                                                                detail::make_view(map)};
}

}  // namespace prim
