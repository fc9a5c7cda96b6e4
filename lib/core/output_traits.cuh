// The types in which a primitive computes and in which it passes values to its output view. For an array, both are its
// element type. The function of a transformed_output must receive values before they are converted to the element type
// of its base.
#pragma once

#include <cstddef>
#include <cuda/std/tuple>
#include <limits>
#include <type_traits>
#include <utility>

#include "lib/core/invoke.cuh"
#include "lib/core/views.cuh"

namespace prim::detail {

// Whether a sum of `From` values may be computed in `To`: the conversion exists, and does not drop a sign, a fraction
// or high bits.
template <class From, class To>
constexpr bool is_widening() {
  if constexpr (!std::is_arithmetic_v<From> || !std::is_arithmetic_v<To>) {
    return std::is_constructible_v<To, From> && !std::is_arithmetic_v<To>;
  } else if constexpr (std::is_integral_v<From> != std::is_integral_v<To>) {
    return std::is_integral_v<From>;
  } else {
    return std::numeric_limits<To>::digits >= std::numeric_limits<From>::digits &&
           (std::is_signed_v<To> || !std::is_signed_v<From>);
  }
}

template <class From, class To>
struct Widen : std::conditional<is_widening<From, To>(), To, From> {};
template <class... From, class... To>
  requires(sizeof...(From) == sizeof...(To))
struct Widen<cuda::std::tuple<From...>, cuda::std::tuple<To...>>
    : std::type_identity<cuda::std::tuple<typename Widen<From, To>::type...>> {};

// The parameter type of a call operator, or the tuple of its parameter types if it has several.
template <class Result, class Function, class... Parameters>
auto deduce_parameter(Result (Function::*)(Parameters...) const)
    -> std::conditional_t<sizeof...(Parameters) == 1, cuda::std::tuple_element_t<0, cuda::std::tuple<Parameters...>>,
                          cuda::std::tuple<Parameters...>>;

// The type that `Function` declares for its argument, or `Default` if it is generic, overloaded or a __device__ lambda.
template <class Function, class Default>
struct DeclaredParameter : std::type_identity<Default> {};
template <class Function, class Default>
  requires(!kIsDeviceLambda<Function>) && requires { detail::deduce_parameter(&Function::operator()); }
struct DeclaredParameter<Function, Default>
    : std::type_identity<DeepDecayed<decltype(detail::deduce_parameter(&Function::operator()))>> {};

// For values of `T` that are written to the view `Out`:
//   Stored       the type in which an element-wise primitive passes them to Out::store
//   Accumulator  the type in which a reduction or scan combines them
//   kConverts    whether Out::store accepts them
template <class Out, class T>
struct OutputTraits {
  using Stored = typename Out::value_type;
  using Accumulator = Stored;
  static constexpr bool kConverts = kIsOpaque<T> || requires(T value) { static_cast<Stored>(value); };
};

template <class Out, class T>
using StoredType = typename OutputTraits<Out, T>::Stored;
template <class Out, class T>
using AccumulatorType = typename OutputTraits<Out, T>::Accumulator;

// The type in which a primitive holds the elements that it moves from the view `In` to the view `Out`. It is the
// element type of `In`, unless host code cannot deduce that.
template <class In, class Out, class T = typename In::value_type>
using KnownElement = std::conditional_t<kIsOpaque<T>, StoredType<Out, T>, T>;

template <class Base, class Function, class T>
struct OutputTraits<TransformOutputView<Base, Function>, T> {
  using Stored = T;
  using Accumulator = typename Widen<T, typename DeclaredParameter<Function, typename Base::value_type>::type>::type;
  static constexpr bool kConverts =
      is_invocable<Function, T>() && OutputTraits<Base, ElementResult<Function, T>>::kConverts;
};

template <class T>
struct OutputTraits<DiscardView, T> {
  using Stored = T;
  using Accumulator = T;
  static constexpr bool kConverts = true;
};

template <class Base, class Map, class T>
struct OutputTraits<PermutationView<Base, Map>, T> : OutputTraits<Base, T> {};

template <class... Columns, template <class...> class Row, class... Ts>
  requires kIsTupleOfSize<Row<Ts...>, sizeof...(Columns)>
struct OutputTraits<ZipView<Columns...>, Row<Ts...>> {
  using Stored = cuda::std::tuple<StoredType<Columns, Ts>...>;
  using Accumulator = cuda::std::tuple<AccumulatorType<Columns, Ts>...>;
  static constexpr bool kConverts = (OutputTraits<Columns, Ts>::kConverts && ...);
};

// Whether any part of the view `Out` is a transformed_output or a discard view, which receive the input's element type.
template <class Out>
inline constexpr bool kTransformsOutput = std::is_same_v<Out, DiscardView>;
template <class Base, class Function>
inline constexpr bool kTransformsOutput<TransformOutputView<Base, Function>> = true;
template <class Base, class Map>
inline constexpr bool kTransformsOutput<PermutationView<Base, Map>> = kTransformsOutput<Base>;
template <class... Columns>
inline constexpr bool kTransformsOutput<ZipView<Columns...>> = (kTransformsOutput<Columns> || ...);

}  // namespace prim::detail
