// A problem for cli_test, whose variants fail in each way that `run` must handle.
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string>

#include "bench/harness/test_problem.h"

namespace bench::testing {
namespace {

Variant register_variant(std::string_view name, void (*solve)(const float*, float*, std::size_t)) {
  register_solvers(("test/scan/" + std::string(name) + ".cc").c_str(), Processor::kCpu, {solve});
  return {.name = name, .processor = Processor::kCpu, .role = VariantRole::kCpu};
}

// Sends `Signal` to the parent process, then blocks until it is killed.
template <int Signal>
void signal_parent_and_block(const float* /*in*/, float* /*out*/, std::size_t /*n*/) {
  usleep(200'000);  // Gives the parent time to record the preceding rows.
  kill(getppid(), Signal);
  while (true) pause();
}

const bool kRegistered = register_problem(make_scan_problem({
    register_variant("cpu", compute_correct_scan),
    register_variant("wrong", [](const float*, float*, std::size_t) {}),
    register_variant("crashes", [](const float*, float*, std::size_t) { std::raise(SIGSEGV); }),
    register_variant("exits", [](const float*, float*, std::size_t) { std::exit(0); }),
    register_variant("interrupted", signal_parent_and_block<SIGINT>),
    register_variant("killed", signal_parent_and_block<SIGKILL>),
    register_variant("last", compute_correct_scan),
    {.name = "cub", .emulated_size_cap = 0, .role = VariantRole::kCub},
}));

}  // namespace
}  // namespace bench::testing
