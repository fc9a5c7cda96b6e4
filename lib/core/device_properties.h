#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "lib/core/error.h"

namespace prim::detail {

// The device attributes from which a primitive selects its algorithm. Tests substitute smaller values.
struct DeviceProperties {
  std::size_t sm_count;
  std::size_t l2_bytes;
  std::size_t block_shared_bytes;

  // Returns whether a block can have `dynamic_shared_bytes` of shared memory, besides a kernel's static variables.
  [[nodiscard]] bool fits_shared_memory(std::size_t dynamic_shared_bytes) const {
    constexpr std::size_t kStaticSharedBytes = 1024;
    return dynamic_shared_bytes + kStaticSharedBytes <= block_shared_bytes;
  }
};

// Returns the properties of the calling thread's current device.
inline DeviceProperties query_current_device() {
  int device = 0;
  check_status(cudaGetDevice(&device), "cudaGetDevice");
  const auto get_attribute = [&](cudaDeviceAttr attribute) {
    int value = 0;
    check_status(cudaDeviceGetAttribute(&value, attribute, device), "cudaDeviceGetAttribute");
    return static_cast<std::size_t>(value);
  };
  return {get_attribute(cudaDevAttrMultiProcessorCount), get_attribute(cudaDevAttrL2CacheSize),
          get_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)};
}

}  // namespace prim::detail
