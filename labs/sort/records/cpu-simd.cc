#include <hwy/contrib/sort/vqsort.h>

#include <cstddef>

#include "labs/common/simd/registration.h"
#include "labs/common/simd/sample_sort.h"
#include "labs/sort/records/point.h"

namespace problems {
namespace {

// VQSort takes no comparator, so it sorts each record's key together with its index.
void solve(Point* records, std::size_t n) {
  auto* const partitioned_records = bench::scratch<Point>(n);
  auto* const indexed_keys = bench::scratch<hwy::K64V64>(n);
  const auto get_bits = [=](std::size_t i) { return make_sort_key(records[i]); };
  const auto move_record = [=](std::size_t i, std::size_t rank) {
    access_with_prefetch(partitioned_records + rank) = records[i];
  };
  const auto sort_bucket = [=](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      indexed_keys[i] = {.value = i, .key = make_sort_key(partitioned_records[i])};
    hwy::VQSort(indexed_keys + begin, end - begin, hwy::SortAscending());
    for (std::size_t i = begin; i < end; ++i) records[i] = partitioned_records[indexed_keys[i].value];
  };
  const std::size_t thread_count = choose_thread_count(n * sizeof(Point));
  sample_sort(n, thread_count, thread_count > 1 || n * sizeof(Point) >= kMinCacheBlockedBytes, get_bits, move_record,
              sort_bucket);
}

PRIMLAB_SIMD_VARIANTS_WITHOUT_DISPATCH(&solve);

}  // namespace
}  // namespace problems
