#include "bench/harness/problem.h"

#include <cstddef>
#include <vector>

#include "../../common/segment_inputs.h"
#include "reference/zip.h"

namespace problems {
namespace {

void compute_expected(const unsigned* in, unsigned* out_keys, unsigned* out_lengths, std::size_t* count,
                      std::size_t n) {
  const std::vector<unsigned> ones(n, 1);
  reference::reduce_by_key(in, ones.data(), out_keys, out_lengths, count, n);
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  return bench::make_case(spec, compute_expected, bench::Input<unsigned>{"in", n, Segments(spec).make_run_keys()},
                          bench::Output<unsigned>{.name = "out_keys", .count = n, .counted_by = "count"},
                          bench::Output<unsigned>{.name = "out_lengths", .count = n, .counted_by = "count"},
                          bench::Output<std::size_t>{"count", 1}, bench::Value{"n", n});
}

const bool kRegistered = bench::register_problem({
    .lab = "library",
    .summary = "the key and the length of each run of equal keys, and the number of runs",
    .make_case = {make_case},
    .other_inputs = kRunInputs,
    .largest_size = kMaxSegmentedSize,
});

}  // namespace
}  // namespace problems
