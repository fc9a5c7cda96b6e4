// The harness's public interface for a variant. It includes few headers, because nvcc parses it for every variant.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <type_traits>
#include <utility>

namespace bench {

enum class Processor : std::uint8_t { kCpu, kGpu, kEmulator };

// Returns `bytes` of uninitialized temporary memory on the variant's processor, valid until the solve function returns.
// The warm-up call allocates it and later calls reuse it, so allocation is not timed.
void* allocate_scratch(std::size_t bytes);

// Returns scratch memory for `count` elements of T.
template <class T>
T* scratch(std::size_t count) {
  return static_cast<T*>(allocate_scratch(count * sizeof(T)));
}

// Throws if `status` is not cudaSuccess.
void check(cudaError_t status);

// Invokes `call(temp_storage, temp_storage_bytes)` twice, as CUB requires: first to query the size, then to run.
template <class Call>
void with_scratch(Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  check(call(allocate_scratch(bytes), bytes));
}

// A parameter's machine representation. Types with the same one, such as long and long long, compare equal.
struct ParameterType {
  enum Kind : std::uint8_t { kSigned, kUnsigned, kFloat, kOther };
  Kind kind;
  std::size_t bytes;  // For a pointer, the size of the element.
  bool is_pointer;
  bool is_const;

  bool operator==(const ParameterType&) const = default;
};

template <class Parameter, class T = std::remove_pointer_t<Parameter>>
constexpr ParameterType make_parameter_type() {
  ParameterType type{ParameterType::kOther, 0, std::is_pointer_v<Parameter>, std::is_const_v<T>};
  if constexpr (!std::is_void_v<T>) type.bytes = sizeof(T);
  if (std::is_integral_v<T>) type.kind = std::is_signed_v<T> ? ParameterType::kSigned : ParameterType::kUnsigned;
  if (std::is_floating_point_v<T>) type.kind = ParameterType::kFloat;
  return type;
}

template <class... Parameters>
inline constexpr std::initializer_list<ParameterType> kSignature{make_parameter_type<Parameters>()...};

// The bit pattern of a pointer or a scalar, which can be sent to another process.
using Argument = std::uint64_t;

// A variant's solve function, with its type erased.
class Solver {
 public:
  template <class... Parameters>
  // NOLINTNEXTLINE(google-explicit-constructor): PRIMLAB_VARIANT converts function pointers implicitly.
  Solver(void (*solve)(Parameters...))
      : signature(kSignature<Parameters...>),
        function_(reinterpret_cast<ErasedFunction>(solve)),
        invoker_(invoke_function<Parameters...>) {}

  // Calls the function. `arguments` is a contiguous range with one Argument for each parameter.
  template <class Arguments>
  void operator()(const Arguments& arguments) const {
    invoker_(function_, arguments.data());
  }

  std::initializer_list<ParameterType> signature;

 private:
  using ErasedFunction = void (*)();

  template <class Parameter>
  static Parameter unpack_argument(Argument argument) {
    Parameter value;
    std::memcpy(static_cast<void*>(&value), &argument, sizeof(Parameter));
    return value;
  }

  template <class... Parameters>
  static void invoke_function([[maybe_unused]] ErasedFunction function, [[maybe_unused]] const Argument* arguments) {
    // A function with any other parameter type matches no problem's signature, so it is never called.
    if constexpr (((std::is_scalar_v<Parameters> && sizeof(Parameters) <= sizeof(Argument)) && ...)) {
      [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        reinterpret_cast<void (*)(Parameters...)>(function)(unpack_argument<Parameters>(arguments[Index])...);
      }(std::index_sequence_for<Parameters...>{});
    }
  }

  ErasedFunction function_;
  void (*invoker_)(ErasedFunction, const Argument*);
};

// Registers `solvers` for `processor`. `path` identifies the lab, problem and variant: .../reduce/sum/kernel.cu.
bool register_solvers(const char* path, Processor processor, std::initializer_list<Solver> solvers);

#ifdef __CUDACC__
#define PRIMLAB_PROCESSOR ::bench::Processor::kGpu
#else
#define PRIMLAB_PROCESSOR ::bench::Processor::kCpu
#endif

// The type in which to accumulate values of T. A CPU thread adds millions of terms serially, and a float sum of ones
// stops increasing at 2^24, so it uses double. A GPU's tree reduction does not need that.
template <class T>
using Accumulator = std::conditional_t<PRIMLAB_PROCESSOR == Processor::kCpu && std::is_same_v<T, float>, double, T>;

}  // namespace bench

// Expands to the instantiations of the template `function` for the nine types, in the order of bench::kDtypes.
#define PRIMLAB_FOR_ALL_TYPES(function)                                                                    \
  &function<signed char>, &function<unsigned char>, &function<short>, &function<int>, &function<unsigned>, \
      &function<long long>, &function<unsigned long long>, &function<float>, &function<double>

// Registers the given solve functions as the variant that the current file defines. Use it once, at the end of the
// file.
#define PRIMLAB_VARIANT(...) \
  [[maybe_unused]] static const bool kRegistered = ::bench::register_solvers(__FILE__, PRIMLAB_PROCESSOR, {__VA_ARGS__})
