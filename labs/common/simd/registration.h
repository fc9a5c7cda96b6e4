// Registers one solve function as two variants: cpu-simd calls it with OpenMP limited to one thread, and
// cpu-simd-parallel with all threads.
#pragma once

#include <omp.h>

#include <string>
#include <string_view>

#include "bench/harness/variant.h"

namespace problems {

// Limits OpenMP to one thread for this object's lifetime.
class ScopedSingleThread {
 public:
  ScopedSingleThread() { omp_set_num_threads(1); }
  ScopedSingleThread(const ScopedSingleThread&) = delete;
  ScopedSingleThread& operator=(const ScopedSingleThread&) = delete;
  ~ScopedSingleThread() { omp_set_num_threads(original_thread_count_); }

 private:
  int original_thread_count_ = omp_get_max_threads();
};

// Calls `Solve` with `arguments`, on one thread.
template <auto Solve, class... Parameters>
void solve_on_one_thread(Parameters... arguments) {
  const ScopedSingleThread single_thread;
  Solve(arguments...);
}

// Registers the functions `Solve` as both variants of the problem whose directory contains the source file `path`.
template <auto... Solve>
bool register_simd_solvers(std::string_view path) {
  const std::string directory(path.substr(0, path.rfind('/') + 1));
  return bench::register_solvers((directory + "cpu-simd.cc").c_str(), bench::Processor::kCpu,
                                 {static_cast<decltype(Solve)>(&solve_on_one_thread<Solve>)...}) &&
         bench::register_solvers((directory + "cpu-simd-parallel.cc").c_str(), bench::Processor::kCpu, {Solve...});
}

}  // namespace problems

// Like PRIMLAB_VARIANT, but for both variants. It is for a cpu-simd.cc that has no vector code of its own, such as one
// that calls VQSort, and so is compiled only once.
#define PRIMLAB_SIMD_VARIANTS_WITHOUT_DISPATCH(...) \
  [[maybe_unused]] const bool kRegistered = register_simd_solvers<__VA_ARGS__>(__FILE__)
