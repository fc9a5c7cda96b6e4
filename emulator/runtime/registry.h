// The kernels and variables that nvcc's generated code registers. A fat binary is parsed when it is first used.
#pragma once

#include <cuda_runtime_api.h>

#include <optional>
#include <string>

#include "emulator/interpreter/module.h"

namespace emulator::runtime {

struct DeviceFunction {
  Kernel* kernel = nullptr;
  std::string mangled_name;
  std::string description;  // Such as "kernel scan".
  cudaFuncAttributes attributes{};
};

// Returns the kernel whose host stub is at `host_function`. Fails the current call if there is none. A cudaKernel_t and
// a cudaFunction_t are the stub's address too. The result is never deallocated.
DeviceFunction& get_device_function(const void* host_function);

// Returns the variable that `symbol` denotes. Fails the current call if there is none.
Region& get_device_variable(const void* symbol);

// Returns the name of the __device__ or __constant__ variable whose host shadow contains `address`.
std::optional<std::string> find_shadowed_variable(const void* address);

// Restores the initial values of all variables and the default attributes of all kernels.
void reset_modules();

}  // namespace emulator::runtime
