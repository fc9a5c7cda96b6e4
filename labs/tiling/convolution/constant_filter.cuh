#pragma once

#include "bench/harness/variant.h"
#include "labs/tiling/convolution/functor.h"

namespace problems {

static __constant__ float constant_filter[kFilterDim * kFilterDim];

// Copies `filter` from global memory to `constant_filter`. The copy precedes later launches in the default stream.
static void set_constant_filter(const float* filter) {
  bench::check(cudaMemcpyToSymbolAsync(constant_filter, filter, sizeof constant_filter, 0, cudaMemcpyDeviceToDevice));
}

}  // namespace problems
