// A case describes one call of a problem's solve function: its arguments, and the oracle that computes the expected
// outputs. It stores no array elements, so it is cheap to create; a Dataset stores them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "bench/harness/arguments.h"
#include "bench/harness/dimensions.h"
#include "bench/harness/element_type.h"
#include "bench/harness/input_file.h"
#include "bench/harness/inputs.h"
#include "bench/harness/random.h"
#include "bench/harness/variant.h"
#include "reference/tolerance.h"

namespace bench {

struct Problem;

// A problem's worked example. `given` and `expect` map argument names to input values and expected output values.
struct Example {
  using Values = std::map<std::string_view, std::vector<double>>;
  std::size_t size = 0;
  Values given;
  Values expect;
};

// The parameters from which a problem creates a Case.
struct CaseSpec {
  std::string_view dtype;
  std::string_view input;
  std::size_t size = 0;
  std::uint64_t seed = 0;
  std::string_view layout;           // The variant's data layout, or empty for the default layout.
  const Example* example = nullptr;  // Non-null if `input` is "example".
  unsigned extra_ulps = 0;           // Added to the tolerance of each floating-point output.
  Extents extents;                   // If empty, Problem::create_case derives them from `size`.
  const Problem* problem = nullptr;  // Set by Problem::create_case.

  // Returns the extent of the dimension `name`. Throws UsageError if the problem has no such dimension.
  [[nodiscard]] std::size_t get_extent(std::string_view name) const;

  bool operator==(const CaseSpec&) const = default;
};

// A type-erased array argument of a Case.
struct Array {
  // Writes elements [begin, end) of `array`.
  using Generate = std::function<void(std::byte* array, std::size_t begin, std::size_t end)>;

  std::string_view name;
  std::vector<Axis> axes;
  std::size_t count = 0;
  std::size_t element_bytes = 0;
  ElementType type;
  Generate generate;     // Non-empty if the array is an input of the call.
  Extents file_extents;  // The shape of the file from which `generate` reads, if there is one.
  bool is_output = false;
  Generate generate_example_result;
  reference::Tolerance tolerance;
  std::string_view counted_by;
  std::optional<std::size_t> alias_of;  // Index of the array that this array aliases in an in-place call.

  [[nodiscard]] std::size_t bytes() const { return count * element_bytes; }
  [[nodiscard]] bool is_read() const { return static_cast<bool>(generate); }
  [[nodiscard]] bool is_written() const { return is_output; }

  // Formats the element at the row-major `index` as "C[row 3, column 16]". If `length` exceeds 1, formats that many
  // elements of one row, as in "in[2..4]".
  [[nodiscard]] std::string format_index(std::size_t index, std::size_t length = 1) const;
};

// Calls a Solver with `arguments`, either directly or through a proxy for a Solver in another process.
using Solve = std::function<void(std::span<const Argument> arguments)>;

struct Case {
  // A scalar `value`, or a pointer to the array whose index is `array`.
  struct Parameter {
    std::string_view name;
    Argument value = 0;
    std::optional<std::size_t> array;
    ElementType type;  // The type of `value`, or of the array's elements.
  };

  std::size_t size = 0;  // The problem size that the report records.
  std::string shape;     // The extents, as in "rows=3,columns=17". It is empty if the problem has no dimensions.
  std::string title;     // Names the problem and this case in a message about a mistake in the problem.
  unsigned extra_ulps = 0;
  std::function<Case()> create_typical_case;  // Creates a small case of the same problem with its default input.
  std::vector<Array> arrays;
  std::vector<Parameter> parameters;
  Solver oracle;
  std::optional<std::size_t> least_bytes_read;  // Overrides the total input size as the minimum bytes read.
  std::optional<std::size_t> flop_count;        // The minimum floating-point operations. An FMA counts as two.
  std::size_t temporary_bytes = 0;              // Peak temporary memory of the oracle or any variant.
  bool misaligned = false;                      // Each array starts one element past an aligned address.

  // Returns the index in `arrays` of the array called `name`. Throws UsageError if there is none.
  [[nodiscard]] std::size_t get_array_index(std::string_view name) const;

  // Makes the array `input` an alias of the array `output`, which is then initialized with the input values.
  void run_in_place(std::string_view input, std::string_view output);

  // Returns whether `signature` equals the oracle's parameter types.
  [[nodiscard]] bool matches_signature(std::span<const ParameterType> signature) const;

  // Returns the declaration of a matching function, such as "void solve(const int* in, int* out, std::size_t n)".
  [[nodiscard]] std::string format_signature() const;

  // Returns the argument list of a call. `pointers[i]` is the address of `arrays[i]`.
  [[nodiscard]] std::vector<Argument> bind_arguments(std::span<std::byte* const> pointers) const;
};

namespace detail {

// Appends a scalar parameter to `call`. The example's value replaces `value` if `spec` has one.
void add_scalar(Case& call, const CaseSpec& spec, std::string_view name, ElementType type, Argument value);

// Returns the extent of the dimension `name`. Throws UsageError if it exceeds `max_value`.
std::size_t get_bounded_extent(const CaseSpec& spec, std::string_view name, std::size_t max_value);

// Appends `array` and its parameter to `call`, after resolving its axes. If `is_input` is set and `array.generate` is
// empty, its elements are those of `file_name`, or uniform if that is empty too.
void add_array(Case& call, const CaseSpec& spec, Array array, bool is_input, std::string_view file_name);

template <class T>
void add_argument(Case& call, const CaseSpec& spec, const Value<T>& argument) {
  static_assert((std::is_arithmetic_v<T> || std::is_enum_v<T>) && sizeof(T) <= sizeof(Argument),
                "a Value must be a number; pass a struct as an Input with one element");
  Argument value = 0;
  std::memcpy(&value, &argument.value, sizeof(T));
  add_scalar(call, spec, argument.name, make_element_type<T>(), value);
}

template <class T>
void add_argument(Case& call, const CaseSpec& spec, const Extent<T>& argument) {
  add_scalar(call, spec, argument.name, make_element_type<T>(),
             get_bounded_extent(spec, argument.name, static_cast<std::size_t>(std::numeric_limits<T>::max())));
}

template <template <class> class Kind, class T>
  requires std::is_pointer_v<typename Kind<T>::Parameter>
void add_argument(Case& call, const CaseSpec& spec, const Kind<T>& argument) {
  Array array{
      .name = argument.name, .axes = argument.count.axes, .element_bytes = sizeof(T), .type = make_element_type<T>()};
  std::string_view file_name;
  constexpr bool kIsInput = requires { argument.distribution; };
  if constexpr (kIsInput) {
    if (const auto* const file = argument.distribution.template target<FileDistribution<T>>()) {
      file_name = file->file_name;
    } else if (argument.distribution) {
      array.generate = [distribution = argument.distribution, random = Random(spec.seed, argument.name)](
                           std::byte* elements, std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) reinterpret_cast<T*>(elements)[i] = distribution(random, i);
      };
    }
  }
  if constexpr (requires { argument.tolerance; }) {
    array.is_output = true;
    array.tolerance = argument.tolerance;
  }
  if constexpr (requires { argument.counted_by; }) array.counted_by = argument.counted_by;
  add_array(call, spec, std::move(array), kIsInput, file_name);
}

template <class OracleParameter, class DeclaredArgument>
void require_matching_parameter() {
  static_assert(std::is_same_v<OracleParameter, typename DeclaredArgument::Parameter>,
                "an argument of make_case does not match the oracle's parameter: Input<T> is const T*, Output<T> and "
                "InPlace<T> are T*, and Value<T> and Extent<T> are T");
}

}  // namespace detail

// Creates the case for `spec`. `oracle` is a solve function that runs on the host, and `arguments` has one Input,
// Output, InPlace, Value or Extent for each of its parameters, in order.
template <class... Arguments>
Case make_case(const CaseSpec& spec, void (*oracle)(typename Arguments::Parameter...), const Arguments&... arguments) {
  Case call{.size = spec.size, .extra_ulps = spec.extra_ulps, .oracle = oracle};
  (detail::add_argument(call, spec, arguments), ...);
  return call;
}

// Rejects an oracle that does not match `arguments`, with a compile error that names the difference.
template <class Result, class... Parameters, class... Arguments>
  requires(!std::is_same_v<Result(Parameters...), void(typename Arguments::Parameter...)>)
Case make_case(const CaseSpec& /*spec*/, Result (* /*oracle*/)(Parameters...), const Arguments&... /*arguments*/) {
  static_assert(std::is_void_v<Result>, "the oracle must return void; store its result in an Output with one element");
  static_assert(sizeof...(Parameters) == sizeof...(Arguments),
                "make_case needs one argument for each parameter of the oracle");
  if constexpr (sizeof...(Parameters) == sizeof...(Arguments)) {
    (detail::require_matching_parameter<Parameters, Arguments>(), ...);
  }
  std::unreachable();
}

}  // namespace bench
