// A merge sort with one thread per record. Each pass merges pairs of sorted runs: a record's new index is its index in
// its own run plus its rank in the other run, which a binary search finds.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/grid.cuh"
#include "labs/common/merge_pass.cuh"
#include "labs/sort/records/point.h"

namespace problems {
namespace {

__global__ void merge_runs(const Point* records, Point* out, std::size_t n, std::size_t run_length) {
  const std::size_t i = get_global_index();
  if (i < n) out[compute_merged_index(records, n, i, run_length, IsCloser{})] = records[i];
}

void solve(Point* records, std::size_t n) {
  auto* const alternate_records = bench::scratch<Point>(n);
  // An even number of passes leaves the result in `records`.
  for (std::size_t run_length = 1; run_length < n; run_length *= 4) {
    merge_runs<<<get_block_count(n), kThreadsPerBlock>>>(records, alternate_records, n, run_length);
    merge_runs<<<get_block_count(n), kThreadsPerBlock>>>(alternate_records, records, n, 2 * run_length);
  }
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
