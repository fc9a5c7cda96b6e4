// cub::DeviceRunLengthEncode::Encode.
#include <cub/device/device_run_length_encode.cuh>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const unsigned* in, unsigned* out_keys, unsigned* out_lengths, std::size_t* count, std::size_t n) {
  bench::with_scratch([&](void* scratch, std::size_t& scratch_bytes) {
    return cub::DeviceRunLengthEncode::Encode(scratch, scratch_bytes, in, out_keys, out_lengths, count,
                                              static_cast<int>(n));
  });
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
