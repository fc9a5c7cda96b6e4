// Makes a handler from a function of one lane's values. This serves the rare instructions: one function covers every
// type and modifier, by reading Options at run time.
//
// The function's first parameter is Options. Its other parameters and its results have these types:
// - Value: a source of Options::source_format, or a destination of Options::format. An integer is extended to 64 bits;
// - std::uint32_t, float and bool: a .b32, an .f32 and a predicate;
// - std::pair: two destinations.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "emulator/arithmetic/form.h"
#include "emulator/arithmetic/options.h"

namespace emulator::arithmetic {

using Value = std::uint64_t;

template <class T>
[[gnu::always_inline]] inline T read_scalar(const void* source, unsigned lane, Format format) {
  const auto* words = static_cast<const std::uint32_t*>(source);
  if constexpr (std::is_same_v<T, Value>) {
    return has_64_bits(format) ? static_cast<const Value*>(source)[lane] : extend_integer(words[lane], format);
  } else if constexpr (std::is_same_v<T, bool>) {
    return (*words >> lane & 1) != 0;
  } else {
    return std::bit_cast<T>(words[lane]);
  }
}

template <class T>
[[gnu::always_inline]] inline void write_scalar(void* destination, unsigned lane, Format format, T value) {
  auto* words = static_cast<std::uint32_t*>(destination);
  if constexpr (std::is_same_v<T, bool>) {
    *words = (*words & ~(1U << lane)) | LaneMask{value} << lane;
  } else if constexpr (std::is_same_v<T, std::uint32_t>) {
    words[lane] = value;
  } else if (has_64_bits(format)) {
    static_cast<Value*>(destination)[lane] = value;
  } else {
    words[lane] = static_cast<std::uint32_t>(extend_integer(value, format));
  }
}

// Returns the letter of Selection for T, which is `value_letter` for Value.
template <class T>
constexpr char get_type_letter(char value_letter) {
  if (std::is_same_v<T, Value>) return value_letter;
  if (std::is_same_v<T, bool>) return 'p';
  return std::is_same_v<T, float> ? 'f' : 'u';
}

template <class Result>
constexpr char kDestinationLetters[] = {get_type_letter<Result>('d'), 0};
template <class First, class Second>
constexpr char kDestinationLetters<std::pair<First, Second>>[] = {get_type_letter<First>('d'),
                                                                  get_type_letter<Second>('d'), 0};

template <auto Function, class = decltype(Function)>
struct ScalarHandler;

template <auto Function, class Result, class... Sources>
struct ScalarHandler<Function, Result (*)(Options, Sources...)> {
  static constexpr std::size_t kDestinationCount = sizeof(kDestinationLetters<Result>) - 1;
  static constexpr char kSourceLetters[] = {get_type_letter<Sources>('s')..., 0};

  static void execute(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& /*warp*/) {
    execute_lanes(operands, lanes, get_options(instruction), std::index_sequence_for<Sources...>{});
  }

  // The same for one format, which lets the compiler remove the tests of it.
  template <Format Fixed>
  [[gnu::flatten]] static void execute_specialized(Operands operands, LaneMask lanes, const Instruction& instruction,
                                                   Warp& /*warp*/) {
    const Options options{.format = Fixed, .source_format = Fixed, .variant = get_options(instruction).variant};
    execute_lanes(operands, lanes, options, std::index_sequence_for<Sources...>{});
  }

  template <std::size_t... Indices>
  static void execute_lanes(Operands operands, LaneMask lanes, Options options, std::index_sequence<Indices...>) {
    void* first = operands.get<void>(0);
    [[maybe_unused]] void* second = operands.get<void>(kDestinationCount - 1);
    const void* sources[] = {operands.get<void>(kDestinationCount + Indices)...};
    for_each_lane(lanes, [&](unsigned lane) {
      const Result result = Function(options, read_scalar<Sources>(sources[Indices], lane, options.source_format)...);
      if constexpr (kDestinationCount == 2) {
        write_scalar(first, lane, options.format, result.first);
        write_scalar(second, lane, options.format, result.second);
      } else {
        write_scalar(first, lane, options.format, result);
      }
    });
  }

  // Applies Function to the low halves and to the high halves of `sources`.
  static std::uint32_t apply_to_halves(Options options, std::conditional_t<true, std::uint32_t, Sources>... sources) {
    std::uint32_t result = 0;
#pragma GCC unroll 1
    for (unsigned shift = 0; shift < 32; shift += 16) {
      const Value half = Function(options, extend_integer(sources >> shift & 0xffff, options.source_format)...);
      result |= static_cast<std::uint32_t>(half & 0xffff) << shift;
    }
    return result;
  }
};

template <auto Function, class Result, class... Sources>
constexpr Selection make_scalar_selection(Result (*)(Options, Sources...)) {
  return {ScalarHandler<Function>::execute, kDestinationLetters<Result>, ScalarHandler<Function>::kSourceLetters};
}

// The handler that applies Function to each lane.
template <auto Function>
constexpr Selection kScalar = make_scalar_selection<Function>(Function);

// Returns kScalar, or a faster handler if `format` is one of Formats. Function must use no option except the variant
// and the format, which all Value operands have.
template <auto Function, Format... Formats>
Selection select_specialized(Format format) {
  Selection selection = kScalar<Function>;
  ((selection.handler =
        format == Formats ? ScalarHandler<Function>::template execute_specialized<Formats> : selection.handler),
   ...);
  return selection;
}

// The handler that applies Function, whose operands are all Value, to each half of a pair such as .f16x2.
template <auto Function>
constexpr Selection kScalarPair = kScalar<&ScalarHandler<Function>::apply_to_halves>;

// Returns kScalarPair or kScalar, according to the type of `form`.
template <auto Function>
Selection select_scalar(const Form& form) {
  return form.is_pair ? kScalarPair<Function> : kScalar<Function>;
}

}  // namespace emulator::arithmetic
