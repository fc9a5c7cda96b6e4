// Run-time dispatch: each call of a variant runs the build of its solve function for the best instruction set that the
// CPU supports. Include it through labs/common/simd/vectors.h.
#pragma once

#include <string_view>

#include "labs/common/simd/lane.h"
#include "labs/common/simd/registration.h"
#include "labs/common/simd/targets.h"

namespace problems {

// Calls the function that `SelectSolver()` returns with `arguments`.
template <auto SelectSolver, class... Parameters>
void dispatch_solve(Parameters... arguments) {
  SelectSolver()(arguments...);
}

// Registers the functions that each `SelectSolver()` returns, as register_simd_solvers() does.
template <auto... SelectSolver>
bool register_dispatched_solvers(std::string_view path) {
  return register_simd_solvers<static_cast<decltype(SelectSolver())>(&dispatch_solve<SelectSolver>)...>(path);
}

}  // namespace problems

// clang-format off
// Registers `function` as the variants cpu-simd and cpu-simd-parallel. Use it once, at the end of the namespace that
// defines `function`. The static target is compiled last, so its code can name the functions of all targets.
#define PRIMLAB_SIMD_VARIANTS(function)         \
  PRIMLAB_FOR_STATIC_TARGET(                    \
    auto select_solver() {                      \
      HWY_EXPORT_T(kSolvers, function);         \
      return HWY_DYNAMIC_POINTER_T(kSolvers);   \
    }                                           \
    [[maybe_unused]] const bool kRegistered = register_dispatched_solvers<&select_solver>(__FILE__))

// The same for a function template, which is instantiated for the nine element types.
#define PRIMLAB_SIMD_VARIANTS_FOR_ALL_TYPES(function) \
  PRIMLAB_FOR_STATIC_TARGET(                          \
    template <class T>                                \
    auto select_solver() {                            \
      HWY_EXPORT_T(kSolvers, function<Lane<T>>);      \
      return HWY_DYNAMIC_POINTER_T(kSolvers);         \
    }                                                 \
    [[maybe_unused]] const bool kRegistered =         \
        register_dispatched_solvers<PRIMLAB_FOR_ALL_TYPES(select_solver)>(__FILE__))
// clang-format on
