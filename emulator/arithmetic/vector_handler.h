// Makes a handler from a function of vectors. This serves the common instructions: each type has its own handler, which
// computes every lane and tests no option.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "emulator/arithmetic/form.h"
#include "emulator/arithmetic/options.h"
#include "emulator/arithmetic/vectors.h"

namespace emulator::arithmetic {

template <auto Function, class Destination, class... Sources, std::size_t... Indices>
[[gnu::always_inline]] inline void apply_to_vectors(Operands operands, LaneMask lanes,
                                                    std::index_sequence<Indices...>) {
  constexpr std::size_t kBytes = ((sizeof(Destination) == 8) || ... || (sizeof(Sources) == 8)) ? 8 : 4;
  const void* sources[] = {operands.get<void>(1 + Indices)...};
  write_vectors<Destination, kBytes>(operands.get<void>(0), lanes, [&](unsigned index) {
    return Function(read_vector<Sources, kBytes>(sources[Indices], index)...);
  });
}

// The handler of Function, for operands of the types Destination and Sources. The elements of Function's vectors have
// 64 bits if any operand has, and 32 bits otherwise. The sources are extended to that width, and the result is
// narrowed.
template <auto Function, class Destination, class... Sources>
[[gnu::flatten]] void execute_vectors(Operands operands, LaneMask lanes, const Instruction& /*instruction*/,
                                      Warp& /*warp*/) {
  apply_to_vectors<Function, Destination, Sources...>(operands, lanes, std::index_sequence_for<Sources...>{});
}

inline constexpr auto kIdentity = [](auto value) { return value; };

// Returns `select.operator()<T>()` for the C++ type T of `format`, or null unless that is an integer of 16 to 64 bits.
template <class Select>
Handler select_by_integer_type(Format format, Select select) {
  switch (format) {
    case Format::kU16:
      return select.template operator()<std::uint16_t>();
    case Format::kS16:
      return select.template operator()<std::int16_t>();
    case Format::kU32:
      return select.template operator()<std::uint32_t>();
    case Format::kS32:
      return select.template operator()<std::int32_t>();
    case Format::kU64:
      return select.template operator()<std::uint64_t>();
    case Format::kS64:
      return select.template operator()<std::int64_t>();
    default:
      return nullptr;
  }
}

// The unsigned type in which a register stores a T.
template <class T>
using Word = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

// T if a writer must extend it, and otherwise Word<T>, so that both signs share a handler.
template <class T>
using WrittenType = std::conditional_t<(sizeof(T) < 4), T, Word<T>>;

// Returns the handler of Function for SourceCount sources of the type Source.
template <auto Function, std::size_t SourceCount, class Destination, class Source>
constexpr Handler get_uniform_handler() {
  if constexpr (SourceCount == 1)
    return execute_vectors<Function, Destination, Source>;
  else if constexpr (SourceCount == 2)
    return execute_vectors<Function, Destination, Source, Source>;
  else if constexpr (SourceCount == 3)
    return execute_vectors<Function, Destination, Source, Source, Source>;
  else
    return execute_vectors<Function, Destination, Source, Source, Source, Source>;
}

constexpr Selection make_uniform_selection(Handler handler, std::size_t source_count) {
  return {handler, "d", std::string_view("ddd", source_count)};
}

// Selects Function for the integer type of `form`, which all operands have.
template <auto Function, std::size_t SourceCount>
Selection select_integer_vectors(const Form& form) {
  const auto select = []<class T> { return get_uniform_handler<Function, SourceCount, T, T>(); };
  return make_uniform_selection(form.is_pair ? nullptr : select_by_integer_type(form.options.format, select),
                                SourceCount);
}

// Likewise for a Function in modular arithmetic, whose result depends neither on the sign nor on higher source bits.
template <auto Function, std::size_t SourceCount>
Selection select_modular_vectors(const Form& form) {
  const auto select = []<class T> { return get_uniform_handler<Function, SourceCount, WrittenType<T>, Word<T>>(); };
  return make_uniform_selection(form.is_pair ? nullptr : select_by_integer_type(form.options.format, select),
                                SourceCount);
}

}  // namespace emulator::arithmetic
