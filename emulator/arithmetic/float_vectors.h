// Vector operations on .f32 and .f64, and the floating-point modifiers for vector handlers.
#pragma once

#include <type_traits>

#include "emulator/arithmetic/form.h"
#include "emulator/arithmetic/options.h"
#include "emulator/arithmetic/vector_handler.h"

namespace emulator::arithmetic {

// Replaces each NaN in a vector of float by the canonical NaN. Double-precision instructions propagate NaNs as x86
// does.
template <class V>
[[gnu::always_inline]] inline V canonicalize_nans(V values) {
  if constexpr (std::is_same_v<Element<V>, float>) {
    const auto is_nan = _mm256_cmp_ps(values, values, _CMP_UNORD_Q);
    return _mm256_blendv_ps(values, cast_vector<float>(_mm256_set1_epi32(0x7fffffff)), is_nan);
  } else {
    return values;
  }
}

// Runs `handler` with the host's floating-point unit set to the rounding mode and .ftz of `instruction`. Then applies
// .sat to the destination, which must be an .f32 in that case.
void execute_in_float_mode(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp,
                           Handler handler);

// Returns Execute, in execute_in_float_mode if `options` requires that.
template <Handler Execute>
Handler apply_float_mode(Options options) {
  if (options.rounding == Rounding::kNearestEven && !options.flushes_subnormals && !options.saturates) return Execute;
  return [](Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
    execute_in_float_mode(operands, lanes, instruction, warp, Execute);
  };
}

template <class V>
auto get_float_bits(V values) {
  return cast_vector<Word<Element<V>>>(values);
}

// Returns `magnitude` with the sign of `sign`.
template <class V>
V copy_float_sign(V sign, V magnitude) {
  const auto sign_bit = get_float_bits(-V{});
  return cast_vector<Element<V>>((get_float_bits(sign) & sign_bit) | (get_float_bits(magnitude) & ~sign_bit));
}

inline constexpr auto kFusedMultiplyAdd = []<class V>(V a, V b, V c) -> V {
  if constexpr (sizeof(Element<V>) == 4) {
    return _mm256_fmadd_ps(a, b, c);
  } else {
    return _mm256_fmadd_pd(a, b, c);
  }
};

template <auto Function>
constexpr auto kWithCanonicalNans = [](auto... sources) { return canonicalize_nans(Function(sources...)); };

// Selects Function if the type of `form` is .f32 or .f64.
template <auto Function, std::size_t SourceCount>
Selection select_float_vectors(const Form& form) {
  Handler handler = nullptr;
  if (form.options.format == Format::kF32) {
    handler =
        apply_float_mode<get_uniform_handler<kWithCanonicalNans<Function>, SourceCount, float, float>()>(form.options);
  } else if (form.options.format == Format::kF64) {
    handler = apply_float_mode<get_uniform_handler<Function, SourceCount, double, double>()>(form.options);
  }
  return make_uniform_selection(handler, SourceCount);
}

}  // namespace emulator::arithmetic
