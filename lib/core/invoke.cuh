// Invokes user-provided function objects in device code, and deduces their result types in host code.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cuda/std/tuple>
#include <cuda/std/utility>
#include <string_view>
#include <type_traits>
#include <utility>

// nvcc only warns when a __host__ __device__ function calls a host function, and then omits the call from the kernel.
// These pragmas promote that warning to an error in this file, and suppress the less specific of its two diagnostics.
#ifdef __NVCC__
#pragma nv_diagnostic push
#pragma nv_diag_error 20011, 20013
#pragma nv_diag_suppress 20014, 20015
#endif

namespace prim {

// The default operator of reductions and scans.
struct Plus {
  template <class T>
  __host__ __device__ auto operator()(const T& left, const T& right) const -> decltype(left + right) {
    return left + right;
  }
};

// The default comparators. Each accepts operands of different types, such as a query and a table's element.
struct Less {
  template <class Left, class Right>
  __host__ __device__ auto operator()(const Left& left, const Right& right) const -> decltype(left < right) {
    return left < right;
  }
};

struct Equal {
  template <class Left, class Right>
  __host__ __device__ auto operator()(const Left& left, const Right& right) const -> decltype(left == right) {
    return left == right;
  }
};

namespace detail {

// The host-side placeholder for an element type that only device code can deduce: the result of a __device__ lambda
// with a deduced return type. nvcc replaces such a lambda with a stub before it runs the host compiler.
struct Opaque {};

template <class T>
inline constexpr bool kIsOpaque = std::is_same_v<T, Opaque>;
template <class... Ts>
inline constexpr bool kIsOpaque<cuda::std::tuple<Ts...>> = (kIsOpaque<Ts> || ...);

#ifdef __CUDACC_EXTENDED_LAMBDA__
template <class Function>
inline constexpr bool kIsDeviceLambda = __nv_is_extended_device_lambda_closure_type(Function);
template <class Function>
inline constexpr bool kIsExtendedLambda =
    kIsDeviceLambda<Function> || __nv_is_extended_host_device_lambda_closure_type(Function);
template <class Function>
inline constexpr bool kHasOpaqueResult =
    kIsDeviceLambda<Function> && !__nv_is_extended_device_lambda_with_preserved_return_type(Function);
#else
template <class Function>
inline constexpr bool kIsDeviceLambda = false;
template <class Function>
inline constexpr bool kIsExtendedLambda = false;
template <class Function>
inline constexpr bool kHasOpaqueResult = false;
#endif

// Returns whether `Function` is a lambda without __device__. No trait detects a closure type, so this function parses
// the type name from nvcc's front end.
template <class Function>
constexpr bool is_host_lambda() {
  return !kIsExtendedLambda<Function> &&
         std::string_view(__PRETTY_FUNCTION__).find("Function = lambda [") != std::string_view::npos;
}

// Removes references, also from the members of a tuple or pair, such as the result of cuda::std::tie.
template <class T>
struct DeepDecay : std::type_identity<T> {};
template <class T>
using DeepDecayed = typename DeepDecay<std::remove_cvref_t<T>>::type;
#ifndef __CUDA_ARCH__
// In the host pass, nvcc rewrites the deduced return type of a __device__ function to void.
template <>
struct DeepDecay<void> : std::type_identity<Opaque> {};
#endif
template <class... Ts>
struct DeepDecay<cuda::std::tuple<Ts...>> : std::type_identity<cuda::std::tuple<DeepDecayed<Ts>...>> {};
template <class... Ts>
struct DeepDecay<cuda::std::pair<Ts...>> : std::type_identity<cuda::std::pair<DeepDecayed<Ts>...>> {};

// The host-side placeholder of a __device__ lambda has no const call operator.
template <class Function, class... Arguments>
using RawResult = decltype(std::declval<std::conditional_t<kIsDeviceLambda<Function>, Function, const Function>&>()(
    std::declval<const Arguments&>()...));

template <class Function, class... Arguments>
concept CallableWith = requires { typename RawResult<Function, Arguments...>; };

// Whether `T` is a tuple that `Function` accepts as one argument for each column.
template <class Function, class T>
inline constexpr bool kAcceptsColumns = false;
template <class Function, class... Ts>
inline constexpr bool kAcceptsColumns<Function, cuda::std::tuple<Ts...>> = CallableWith<Function, Ts...>;

// Returns whether `Function` can be called with `Arguments`, or true if this compilation pass cannot determine that.
template <class Function, class... Arguments>
constexpr bool is_invocable() {
#ifdef __CUDA_ARCH__
  constexpr bool kIsVisible = true;
#else
  constexpr bool kIsVisible = !kIsDeviceLambda<Function>;
#endif
  // NOLINTBEGIN(bugprone-branch-clone): each condition may be instantiated only if the earlier ones are false.
  if constexpr (!kIsVisible || (kIsOpaque<Arguments> || ...)) {
    return true;
  } else if constexpr (sizeof...(Arguments) == 1 && (kAcceptsColumns<Function, Arguments> && ...)) {
    return true;
  } else {
    return CallableWith<Function, Arguments...>;
  }
  // NOLINTEND(bugprone-branch-clone)
}

// Returns function(arguments...). The library calls every user-provided function object through this function.
template <class Function, class... Arguments>
__host__ __device__ DeepDecayed<RawResult<Function, Arguments...>> invoke_on_device(const Function& function,
                                                                                    const Arguments&... arguments) {
  return function.operator()(arguments...);  // With function(...), nvcc would report a constexpr callee twice.
}

template <class Function, class Row, std::size_t... Column>
__device__ auto invoke_with_columns(const Function& function, const Row& row, std::index_sequence<Column...>) {
  return detail::invoke_on_device(function, cuda::std::get<Column>(row)...);
}

// Returns function(element), or function(a, b, ...) if `element` is a zip's row and `function` accepts its columns.
template <class Function, class T>
__device__ auto invoke_on_element(const Function& function, const T& element) {
  if constexpr (kAcceptsColumns<Function, T>) {
    return detail::invoke_with_columns(function, element, std::make_index_sequence<cuda::std::tuple_size_v<T>>{});
  } else {
    return detail::invoke_on_device(function, element);
  }
}

template <class Function, class T>
struct ColumnResult;
template <class Function, class... Ts>
struct ColumnResult<Function, cuda::std::tuple<Ts...>> : std::type_identity<RawResult<Function, Ts...>> {};

template <class Function, class T>
constexpr auto deduce_element_result() {
  if constexpr (kHasOpaqueResult<Function> || kIsOpaque<T>) {
    return std::type_identity<Opaque>{};
  } else if constexpr (kAcceptsColumns<Function, T>) {
    return std::type_identity<DeepDecayed<typename ColumnResult<Function, T>::type>>{};
  } else if constexpr (CallableWith<Function, T>) {
    return std::type_identity<DeepDecayed<RawResult<Function, T>>>{};
  } else {
    return std::type_identity<Opaque>{};  // check_function reports the error.
  }
}

// The return type of invoke_on_element, or Opaque if the host compiler cannot deduce it.
template <class Function, class T>
using ElementResult = typename decltype(deduce_element_result<Function, T>())::type;

}  // namespace detail
}  // namespace prim

#ifdef __NVCC__
#pragma nv_diagnostic pop
#endif
