// Declares the arguments of the loop. The problem takes its name from this directory.
#include "bench/harness/problem.h"

#include <cstddef>

#include "loop.h"

namespace {

// Describes one call of run_loop, which is the oracle: one argument for each of its parameters, in order.
bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  return bench::make_case(spec, run_loop, bench::Input<float>{"x", n}, bench::Input<float>{"y", n},
                          bench::Output<float>{"out", n}, bench::Value{"n", n});
}

const bool kRegistered = bench::register_problem({
    .summary = "the loop in loop.h",
    .make_case = {make_case},
});

}  // namespace
