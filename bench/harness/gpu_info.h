#pragma once

#include <cstddef>
#include <string>

#include "reports/ceilings.h"

namespace bench {

struct GpuInfo {
  std::string name;
  int compute_capability = 0;  // 10 * major + minor, such as 90 for compute capability 9.0.
  int built_for = 0;           // Compute capability of the loaded code. PTX for an older one is JIT-compiled.
  std::string driver_version;
  std::size_t free_bytes = 0;
  std::size_t l2_bytes = 0;
  double rated_bandwidth = 0;
  reports::Ceilings ceilings;
};

// Returns the properties of device 0. Throws EnvironmentError, with the reason, if CUDA 13 cannot use it.
GpuInfo query_gpu_info();

// Returns why a driver whose newest CUDA version is `supported_version` (12040 for 12.4, 0 for no driver) cannot run
// this program, or an empty string if it can.
std::string describe_driver_error(int supported_version);

// get_cuda_version() and get_cccl_version() return the CUDA and CCCL versions that this program was compiled with.
std::string get_cuda_version();
std::string get_cccl_version();

}  // namespace bench
