// The function that a module of GPU variants exports to the harness.
#pragma once

#include <driver_types.h>
#include <nlohmann/json_fwd.hpp>

#include "bench/harness/dataset.h"
#include "bench/harness/problem.h"

extern "C" {

// In gpu.so, which links its own CUDA runtime: returns the result of that runtime's cudaGetLastError.
cudaError_t primlab_get_last_cuda_error();

// In emulated.so, which links the emulator: verifies `solve`, with its arguments in `placement`, on `probe` and then on
// `data`, and stores the counters for `data` in `row`. Throws VariantError for the first finding or fault.
void primlab_emulate_variant(const bench::Solve& solve, bench::Placement placement, const bench::Dataset& probe,
                             const bench::Dataset& data, nlohmann::ordered_json& row);
}
