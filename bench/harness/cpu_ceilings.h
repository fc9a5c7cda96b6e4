// Measures the CPU's peak rates. Both functions use OpenMP, after which the process must not fork.
#pragma once

#include <cstddef>

#include "reports/ceilings.h"

namespace bench {

// Returns the bandwidth, in bytes per second, at which the CPU reads and writes as many bytes as `workload`, of which
// `in_place_bytes` are both read and written. A workload that fits in a cache gets that cache's bandwidth, as a variant
// does. `workload` must have at least one byte.
reports::CpuCeiling measure_cpu_bandwidth(const reports::Workload& workload, std::size_t in_place_bytes);

// Returns the FP32 operations per second of a loop of fused multiply-adds on the CPU's widest vectors.
reports::CpuCeiling measure_cpu_fp32_throughput();

}  // namespace bench
