// The emulated device has the limits of an H100 SXM, and the memory of the machine.
#pragma once

#include <cuda_runtime_api.h>

namespace emulator::runtime {

const cudaDeviceProp& get_device_properties();

// Fails the current call if `attribute` is invalid.
int get_device_attribute(cudaDeviceAttr attribute);

}  // namespace emulator::runtime
