// CUB's top-k leaves its result unordered, so a sort of the k keys follows.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_topk.cuh>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const float* in, float* out, std::size_t n, std::size_t k) {
  namespace execution = cuda::execution;
  const auto requirements =
      execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted);
  auto* const selected = bench::scratch<float>(k);
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceTopK::MaxKeys(scratch, bytes, in, selected, static_cast<int>(n), static_cast<int>(k),
                                    requirements);
  });
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeysDescending(scratch, bytes, selected, out, static_cast<int>(k));
  });
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
